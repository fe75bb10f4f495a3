//! Closed classes of words.

use crate::tokens::Token;

const QUESTION_WORDS: &str = "how what what's whats where where's wheres which who who's whom whose why when";

/// Verbs that start a request for information.
const REQUESTS: &str = "show list find give tell trace explain point locate walk get search grep enumerate identify name \
    please pls need want";

const CALENDAR: &str = "monday tuesday wednesday thursday friday saturday sunday january february march april may june \
    july august september october november december";

/// English that carries no subject.
const GRAMMAR: &str = "a an the this that these those it it's its they them their there here he she we our ours us i \
    i'm i'd i've i'll me my you your is are was were be been being am do does did don't doesn't didn't isn't has have \
    had having can can't could will won't would shall should may might must of in on at to from for with without by as \
    into onto about between through via over under and or but if then than so not no any all some each every else other \
    also just only still ever there's that's let's please";

/// Words that a search for a topic would be misled by, beside the grammar.
const STOP_WORDS: &str = "work works working code codebase repo repository project implemented implement implementation \
    explain show find happen happens happening get gets used use uses using like done thing things something anything \
    want need know tell look looking way logic";

/// The words of issue templates, and of any complaint.
const OF_ANY_BUG: &str = "bug bugs issue issues problem fix fixes fixed feature enhancement description summary describe \
    expected expect expecting actual actually outcome behavior behaviour reproduce reproduction repro reproducing steps \
    minimal example examples following below above traceback recent please thanks thank hi hello seems seem seemed think \
    believe guess maybe perhaps probably possible possibly currently instead however because since while even though \
    incorrect incorrectly correct correctly properly wrong broken unexpected cause causes caused causing useful nice \
    great better able unable cannot happy tried trying see seen saw got getting makes make made additional information \
    operating proposed solution suggest propose consider considering well very really quite much many more now still \
    e.g i.e etc pr improve improved";

/// What a name is said to be.
const KINDS: &str = "function functions func fn def method methods class classes interface interfaces type types enum \
    struct trait const constant variable field property symbol symbols file files module modules component hook helper \
    decorator macro protocol alias package flag option setting";

/// Words that stand around a name in a question about it, beside the grammar and the kinds.
const FILLER: &str = "signature definition declaration source body name return returns behaviour behavior direct directly \
    indirect indirectly transitive transitively edit editing change changes changed changing modify modified modifying \
    rename renamed renaming refactor refactored refactoring remove removed removing delete deleted deleting drop \
    dropping touch touching update updating rewrite rewriting replace replacing make making add adding move moving \
    required new parameter parameters param argument arguments arg async need want going planning plan go show give \
    list find tell see get jump open named called defined declared exactly actually really eventually currently \
    anywhere everywhere somehow codebase repo repository project code break breaks affected impact blast radius safe \
    starts throwing throws depth up down levels level hops deep callers caller full whole entire chain path call calls \
    tweak alter swap deprecate only suppose many flow trace starting ending entry point anything everything something way end ends usages uses used references tests test";

/// What people say to an assistant rather than to a search.
const CHAT: &str = "hello hi hey yo thanks thank thx ty ok okay k yes yeah yep yup no nope nah sure great good nice cool \
    perfect awesome fine lol lmao haha hmm hm hmmm um uh oops sorry bye goodbye morning afternoon evening night continue \
    proceed again ahead wait stop nevermind never mind ignore forget help fix make try go same before earlier previous \
    last next one ones thing things stuff more less better faster done worked work works working wrong right broken \
    talked said mentioned discussed meant mean think know understand sounds looks keep going now well really much very \
    lot happening though tho window show idk dunno whatever anyway huh wow ugh test testing sec second moment too instead above back up out yet";

/// Well-known libraries, tools and languages whose names are not everyday words.
const LIBRARIES: &str = "actix aiohttp airflow alembic angular ansible antd anyhow apollo argparse astro asyncio aws axios \
    axum azure babel bash bazel beautifulsoup biome boto3 bun cargo celery chakra clap cloudflare cobra cmake cypress d3 \
    datadog dayjs deno diesel django docker dockerfile drizzle dynamodb electron elasticsearch esbuild eslint expo \
    express fastapi fastify ffmpeg firebase flask gcp gin git github gitlab golang gorm gradle grafana graphql grpc gunicorn helm \
    hibernate hono httpx huggingface jackson java javascript jest jinja jinja2 jquery junit k8s kafka keras knex kotlin \
    kubectl kubernetes langchain laravel lodash makefile matplotlib maven mdn mocha mockito mongodb mongoose mui mypy \
    mysql nestjs next.js nextjs nginx node.js nodejs npm numpy nuxt openai opentelemetry pandas pathlib pip playwright \
    pnpm poetry polars postgres postgresql prettier prisma prometheus protobuf puppeteer pydantic pyright pytest python \
    pytorch rabbitmq rails rayon react redis redux remix reqwest rollup ruff rust rxjs s3 sass scikit-learn scipy \
    selenium sentry sequelize serde shadcn sklearn socket.io spring sqlalchemy sqlite sqlx storybook stripe supabase \
    svelte sveltekit swr systemd tailwind tailwindcss tanstack tauri tensorflow terraform three.js tokio torch trpc \
    tsconfig turborepo twilio typeorm typescript uv uvicorn vercel vite vitest vue webpack yarn yup zod zustand";

const EXTENSIONS: &str = "py pyi ts tsx mts cts js jsx mjs cjs rs go java kt rb php cs cpp hpp c h swift scala vue svelte \
    astro md mdx rst txt json yaml yml toml ini cfg html css scss sql sh proto xml";

/// Telling words that are worth recognising when they are mistyped.
const OFTEN_MISTYPED: &str = "what which where when does who how calls callers called defined definition declared \
    imports implements implementations extends subclasses inherits references breaks break affected impact depends \
    dependents dependencies transitive radius change changed reach reaches between architecture structure overview \
    circular cycles documentation history commit commits introduced removed added repos repositories services \
    signature methods chain external modified contributors unreachable implement classes morning example usages occurrences unused modules";

fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

pub(crate) fn is_question_word(word: &str) -> bool {
    has(QUESTION_WORDS, word)
}

/// Whether a sentence that starts with this word asks for something.
pub(crate) fn opens_request(word: &str) -> bool {
    is_question_word(word) || has(REQUESTS, word)
}

pub(crate) fn is_about_asking(word: &str) -> bool {
    has("note work end tag mention list search explain", &quorum_lexicon::stem(word))
}

pub(crate) fn is_said_of_any_bug(word: &str) -> bool {
    has(OF_ANY_BUG, word)
}

pub(crate) fn is_calendar(word: &str) -> bool {
    has(CALENDAR, word)
}

pub(crate) fn is_grammar(word: &str) -> bool {
    has(GRAMMAR, word) || is_question_word(word)
}

pub(crate) fn is_stop_word(word: &str) -> bool {
    is_grammar(word) || has(STOP_WORDS, word)
}

pub(crate) fn is_kind(word: &str) -> bool {
    has(KINDS, word)
}

pub(crate) fn is_filler(word: &str) -> bool {
    is_grammar(word) || is_kind(word) || has(FILLER, word) || !word.contains(char::is_alphabetic)
}

/// Whether a word could be something to search for.
pub(crate) fn is_content(word: &str) -> bool {
    const KEYBOARD: &str = "qwertyuiop asdfghjkl zxcvbnm";
    let is_mashed =
        (0..word.len()).filter_map(|at| word.get(at..at + 4)).any(|run| KEYBOARD.contains(run) && run != "erty");
    let is_one_letter = word.chars().all(|letter| word.starts_with(letter));
    word.contains(char::is_alphabetic)
        && !is_mashed
        && (!is_one_letter || word.len() == 1)
        && !is_grammar(word)
        && !has(CHAT, word)
}

pub(crate) fn is_library(token: &Token) -> bool {
    let is_slip = |library: &str| {
        library.len() > 7
            && library.len().abs_diff(token.word.len()) < 2
            && strsim::osa_distance(library, &token.word) == 1
    };
    has(LIBRARIES, &token.word) || (token.word.len() > 7 && LIBRARIES.split(' ').any(is_slip))
}

pub(crate) fn is_extension(word: &str) -> bool {
    has(EXTENSIONS, word)
}

/// The telling word that a word is one slip away from. Short words allow only slips that rarely make another word.
pub(crate) fn corrected(word: &str) -> Option<&'static str> {
    const OTHER_WORDS: &str =
        "hat were here hen doe cycle service module chang method extend break reach commit example";
    let is_slip = |known: &&str| {
        let is_near = known.len().abs_diff(word.len()) <= 1 && strsim::osa_distance(known, word) == 1;
        let is_swap = || known.len() == word.len() && strsim::levenshtein(known, word) == 2;
        let is_inner = || {
            known.len() > 3
                && known.len() != word.len()
                && !word.starts_with(known)
                && known.strip_suffix('s') != Some(word)
        };
        is_near && (is_swap() || (word.get(..1) == known.get(..1) && (is_inner() || known.len() > 8)))
    };
    let is_candidate =
        word.len() > 2 && word.len() < 20 && !has(OFTEN_MISTYPED, word) && !has(OTHER_WORDS, word) && !is_grammar(word);
    is_candidate.then(|| OFTEN_MISTYPED.split(' ').find(is_slip)).flatten()
}
