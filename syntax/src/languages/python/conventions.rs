//! The customs of Python.

use super::runner;
use crate::Kind;
use crate::pack::{
    Command, Conventions, Folder, Mark, NameFault, Project, Relation, Startup, Symbol, is_customary_entry, lists,
    lists_top,
};

const STANDARD_MODULES: &str = "\
    __future__ _thread _typeshed abc aifc annotationlib antigravity argparse array ast asynchat asyncio asyncore \
    atexit audioop base64 bdb binascii bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs \
    codeop collections colorsys compileall compression concurrent configparser contextlib contextvars copy copyreg \
    crypt csv ctypes curses dataclasses datetime dbm decimal difflib dis distutils doctest email encodings \
    ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools gc genericpath \
    getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html http idlelib imaplib imghdr imp \
    importlib inspect io ipaddress itertools json keyword lib2to3 linecache locale logging lzma mailbox mailcap \
    marshal math mimetypes mmap modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt ntpath nturl2path \
    numbers opcode operator optparse os ossaudiodev pathlib pdb pickle pickletools pipes pkgutil platform plistlib \
    poplib posix posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri \
    random re readline reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex shutil \
    signal site smtpd smtplib sndhdr socket socketserver spwd sqlite3 sre_compile sre_constants sre_parse ssl stat \
    statistics string stringprep struct subprocess sunau symtable sys sysconfig syslog tabnanny tarfile telnetlib \
    tempfile termios textwrap this threading time timeit tkinter token tokenize tomllib trace traceback \
    tracemalloc tty turtle turtledemo types typing unicodedata unittest urllib uu uuid venv warnings wave weakref \
    webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo";

pub(super) struct Customs;

impl Conventions for Customs {
    fn keywords(&self) -> &'static str {
        "False None True and as assert async await break class continue def del elif else except finally for \
            from global if import in is lambda nonlocal not or pass raise return try while with yield"
    }

    fn name_fault(&self, old: &str, new: &str, is_member: bool) -> Option<NameFault> {
        // Such a member would get another name in each class.
        if is_member && new.starts_with("__") && !old.starts_with("__") {
            return Some(NameFault::Invalid);
        }
        lists(self.keywords(), new).then_some(NameFault::Keyword)
    }

    fn has_fixed_name(&self, definition: Symbol) -> bool {
        self.is_protocol(definition.name())
    }

    fn is_protocol(&self, method: &str) -> bool {
        method.starts_with("__") && method.ends_with("__")
    }

    fn is_comment(&self, line: &str) -> bool {
        line.starts_with('#')
    }

    fn has_colon_after_head(&self) -> bool {
        true
    }

    fn is_ambient(&self, path: &str) -> bool {
        path.ends_with(".pyi")
    }

    /// A fixture may have such a name too.
    fn is_test_case(&self, function: Symbol) -> bool {
        function.name().starts_with("test")
            && !function.path().ends_with("conftest.py")
            && function.related(Relation::Askers).next().is_none()
    }

    fn collects(&self, class: Symbol) -> bool {
        class.name().starts_with("Test") || class.lineage().any(|it| it.has(Mark::OutsideSupertype))
    }

    fn startup(&self, folder: &Folder) -> Startup {
        let mentions_pytest = |name: &&str| folder.read(name).contains("pytest");
        let has_pytest =
            folder.has("pytest.ini") || ["pyproject.toml", "setup.cfg", "tox.ini"].iter().any(mentions_pytest);
        let is_django = folder.has("manage.py");
        let has_own_runner = is_django && !has_pytest && !folder.at("").read("pyproject.toml").contains("pytest");
        Startup::of(
            &[(is_django, "python manage.py runserver")],
            &[(has_pytest, "pytest"), (has_own_runner, "python manage.py test")],
        )
    }

    fn is_entry_point(&self, symbol: Symbol) -> bool {
        match (symbol.kind(), symbol.file_name().split('.').next()) {
            (Kind::File, Some("__main__" | "manage")) => true,
            (Kind::File, Some("wsgi" | "asgi")) => {
                symbol.related(Relation::Children).any(|top| matches!(top.name(), "application" | "app"))
            }
            _ => is_customary_entry(symbol),
        }
    }

    fn is_package_entry(&self, path: &str) -> bool {
        crate::layout::places::split(path).1.starts_with("__init__.")
    }

    /// Most decorators of a method only wrap it.
    fn may_register(&self, function: Symbol) -> bool {
        function.parent().is_none()
    }

    fn injects_by_head(&self) -> bool {
        true
    }

    fn holds_settings(&self, path: &str) -> bool {
        path.contains("settings") || path.contains("config")
    }

    fn is_standard_module(&self, specifier: &str) -> bool {
        lists_top(STANDARD_MODULES, specifier)
    }

    fn project_files(&self) -> &'static [&'static str] {
        &["pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "manage.py"]
    }

    fn test_commands<'g>(&self, project: &Project<'_, 'g>) -> Vec<Command<'g>> {
        runner::commands(project)
    }
}
