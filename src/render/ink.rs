//! Colour, and the guarantee that nothing else reaches a terminal as a control sequence.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

/// Text from a repository, a question or a vendor, with its control characters made visible.
pub(crate) fn plain(text: &str) -> String {
    let visible = |c: char| match c {
        '\n' | '\t' => c,
        '\0'..='\x1f' => char::from_u32(0x2400 + c as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        // These reorder the text around them.
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(visible).collect()
}

#[derive(Clone, Copy)]
pub(crate) struct Ink {
    has_colour: bool,
}

impl Ink {
    pub(crate) const NONE: Ink = Ink { has_colour: false };
    pub(crate) const COLOUR: Ink = Ink { has_colour: true };

    fn paint(self, style: Style, text: impl Display) -> String {
        let text = plain(&text.to_string()).replace('\n', "␊");
        if self.has_colour && !text.is_empty() { format!("{style}{text}{style:#}") } else { text }
    }

    pub(crate) fn plain(self, text: impl Display) -> String {
        Ink::NONE.paint(Style::new(), text)
    }

    pub(crate) fn strong(self, text: impl Display) -> String {
        self.paint(Style::new().bold(), text)
    }

    pub(crate) fn faint(self, text: impl Display) -> String {
        self.paint(Style::new().dimmed(), text)
    }

    pub(crate) fn place(self, text: impl Display) -> String {
        self.paint(AnsiColor::Magenta.on_default(), text)
    }

    pub(crate) fn number(self, text: impl Display) -> String {
        self.paint(AnsiColor::Green.on_default(), text)
    }

    pub(crate) fn name(self, text: impl Display) -> String {
        self.paint(AnsiColor::Cyan.on_default(), text)
    }

    pub(crate) fn warning(self, text: impl Display) -> String {
        self.paint(AnsiColor::Yellow.on_default(), text)
    }
}
