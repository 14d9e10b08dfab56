//! The rules that reading and releasing enforce. Advice is in `skillsite-lint`.
//!
//! A rule is one entry here. Settings, `--explain` and the reference page all follow from it.

use crate::{Level, Rule};

macro_rules! rules {
    ($($constant:ident = $name:literal, $level:ident, $kind:ident, $explanation:literal, $fix:literal;)*) => {
        $(
            #[doc = $explanation]
            pub static $constant: Rule = Rule {
                name: $name,
                level: Level::$level,
                adjustable: $kind,
                explanation: $explanation,
                fix: $fix,
            };
        )*

        /// Every rule of this module.
        pub fn all() -> impl Iterator<Item = &'static Rule> {
            [$(&$constant),*].into_iter()
        }
    };
}

const FIXED: bool = false;
const ADJUSTABLE: bool = true;

rules! {
    UNREADABLE = "unreadable", Error, FIXED,
        "A file or folder cannot be read, so a skill would be published incomplete.",
        "make it readable, or name it in .skillignore";
    ENCODING = "encoding", Error, FIXED,
        "A skill's main file is neither UTF-8 nor UTF-16 with a byte order mark.",
        "save the file as UTF-8";
    LIMIT = "limit", Error, FIXED,
        "A file, a frontmatter or a skill is past a stated limit.",
        "make it smaller, or raise the limit under [limits] in skillsite.toml";
    FILE_NAME = "file-name", Error, FIXED,
        "A file's name is not UTF-8, holds a backslash or a control character, or differs from another only in case or in how an accent is encoded. It would not install on every system.",
        "rename it, or name it in .skillignore";
    WINDOWS_NAME = "windows-name", Warning, ADJUSTABLE,
        "A skill or a file has a name that Windows cannot hold: that of a device, such as `aux.md`, or one with a mark such as `:` or `?`, or with a final dot or space.",
        "rename it, or name it in .skillignore";
    INCOMPLETE_CHECKOUT = "incomplete-checkout", Error, ADJUSTABLE,
        "A file is a Git LFS pointer, has a merge conflict or is outside a sparse checkout, or a submodule is empty. A skill would be published without its content.",
        "complete the checkout";
    LOCAL_CONTENT = "local-content", Error, ADJUSTABLE,
        "A file holds something that git does not store: it passes through a filter such as git-crypt, or has edits that git is told to overlook. That is often private, and another checkout would release other bytes.",
        "name it in .skillignore; if what is on disk is meant to be public, list the file under `local-content` in [allow] in skillsite.toml";
    IMPORT_CONFLICT = "import-conflict", Error, FIXED,
        "An update of an imported skill met a local edit to the same lines or file, and the conflict is not resolved.",
        "keep the lines that you want, and delete the markers";
    MERGE_CONFLICT = "merge-conflict", Error, ADJUSTABLE,
        "A file holds git's conflict markers outside a code fence, so both sides of a merge would be published.",
        "keep the lines that you want, and delete the markers; if they are an example, list the file under `merge-conflict` in [allow] in skillsite.toml";
    FRONTMATTER = "frontmatter", Error, FIXED,
        "A skill has no frontmatter, or one that is not valid YAML.",
        "start the file with a `---` line, then one `key: value` a line, then another `---` line";
    MISSING_FIELD = "missing-field", Error, FIXED,
        "A field that the skill's dialect needs is absent.",
        "add it to the frontmatter";
    INVALID_FIELD = "invalid-field", Error, FIXED,
        "A field that decides what is published or called has a shape that cannot be read.",
        "give it the shape that the message names";
    DUPLICATE_SKILL = "duplicate-skill", Error, FIXED,
        "Two different skills have the same id. Only within one plugin can they be versions of one skill, and then each must declare its own.",
        "give one an `id` of its own, or name one in .skillignore";
    AMBIGUOUS_ID = "ambiguous-id", Error, FIXED,
        "A skill may or may not be the one that was released under an id. A wrong guess would hand its users another skill.",
        "write the `id` that it should have";
    DEPENDENCY = "dependency", Error, FIXED,
        "A skill needs one that is missing, has no version in the range, or needs it in turn; or no install can meet all of its needs.",
        "add the skill, change the range, or drop the dependency";
    LEDGER = "ledger", Error, FIXED,
        "A file of the ledger is missing or was altered, so a released version would change or vanish.",
        "restore the file from version control";
    UNRELEASED = "unreleased", Error, FIXED,
        "A skill differs from its last release. With a ledger, only releases are published.",
        "run `skillsite release`";
    VERSION_BUMP = "version-bump", Error, FIXED,
        "A new version's number is taken, or too small for what changed, or a breaking change was not asked for.",
        "declare a larger version";
    REMOVED_SKILL = "removed-skill", Error, FIXED,
        "A released skill is gone from the source and agents have had no notice, or it is marked as a draft and is still served.",
        "restore it, or deprecate or retire it";
    PUBLISHED_VERSION = "published-version", Error, ADJUSTABLE,
        "A version that the site has published would change, vanish, or be retired without notice.",
        "restore the ledger from version control, or merge the branch that released it";
    SUPERSEDED_RELEASE = "superseded-release", Error, ADJUSTABLE,
        "A release that is not published yet has changed since, as in review.",
        "run `skillsite release --reconcile BRANCH`";
    OTHER_LEDGER = "other-ledger", Error, ADJUSTABLE,
        "The source has no ledger, and a folder above or within it has one. Its versions would vanish from the site, or be numbered anew.",
        "name the folder that holds that ledger as the source; if it is unrelated, turn `other-ledger` off under [rules] in skillsite.toml";
    MISTYPED_DRAFT = "mistyped-draft", Error, ADJUSTABLE,
        "A key looks meant to keep the skill private, but only `draft` at the top and `internal` under `metadata` do.",
        "write `draft: true` at the top; if the key is your own, turn `mistyped-draft` off under [rules] in skillsite.toml";
    CREDENTIAL = "credential", Error, ADJUSTABLE,
        "A file holds what looks like a real credential, and everything in a skill is published.",
        "revoke it and write a placeholder such as `YOUR_API_KEY`; if it is harmless, list the file under `credential` in [allow] in skillsite.toml";
    HIDDEN_TEXT = "hidden-text", Error, ADJUSTABLE,
        "A file holds invisible characters, direction overrides or terminal controls, with which a model reads instructions that a person cannot see.",
        "delete the characters; if they are wanted, list the file under `hidden-text` in [allow] in skillsite.toml";
    UNSCANNED = "unscanned", Error, ADJUSTABLE,
        "An archive is too large, too deeply nested, encrypted, damaged or of an unknown format, so it may hold a credential unseen.",
        "unpack it, or pack it as zip or tar.gz; if you know what it holds, list the file under `unscanned` in [allow] in skillsite.toml";
    UNQUOTED_VALUE = "unquoted-value", Warning, ADJUSTABLE,
        "A value is not valid YAML as typed, or YAML would cut it short. skillsite reads it as text and publishes it in quotes; other tools drop the skill. Only a sentence keeps a leading `&word` or `!`.",
        "put the value in double quotes";
    FIELD_SHAPE = "field-shape", Warning, ADJUSTABLE,
        "An Agent Skill uses one of skillsite's keys in another shape. It is kept in `extra` and has no effect.",
        "give it the shape that the message names, or rename the key";
    NAME_CHANGED = "name-changed", Warning, ADJUSTABLE,
        "An Agent Skill's name is absent or is not a valid id, so its published SKILL.md gets the id as its name.",
        "write the id as the name";
    LONG_DESCRIPTION = "long-description", Warning, ADJUSTABLE,
        "A description is over 1,024 characters. Clients accept no more, so it is published without its end.",
        "shorten it, and move the rest to the body";
    DEPRECATED_DEPENDENCY = "deprecated-dependency", Warning, ADJUSTABLE,
        "A skill needs a version that is deprecated.",
        "move to its successor";
    UNINSTALLABLE_RELEASE = "uninstallable-release", Warning, ADJUSTABLE,
        "No install can meet all the needs of a released skill.",
        "change its ranges, and release it again";
    SKIPPED_FILE = "skipped-file", Warning, ADJUSTABLE,
        "A link dangles, loops or leads out of what is published; a file is not a regular file; or a main file is misnamed, such as SKILLS.md. It is not published.",
        "replace it with a real file, or name it in .skillignore";
    NEEDED_FILE = "needed-file", Warning, ADJUSTABLE,
        "A skill links to a file or names it, and that file is left out.",
        "to publish it, stop ignoring it or list it under `keep` in skillsite.toml; if users make their own, list it under `needed-file` in [allow]";
    CRLF_SCRIPT = "crlf-script", Warning, ADJUSTABLE,
        "A script would be published with CRLF line ends, with which it does not run on Linux or macOS.",
        "save it with LF line ends, and release it again";
    MCP_LIMIT = "mcp-limit", Warning, ADJUSTABLE,
        "A skill has more than 512 files or 16 MiB, so a host that loads it through MCP's skills extension may refuse it.",
        "split the skill, or name what it does not need in .skillignore";
    TEMPLATE = "template", Warning, ADJUSTABLE,
        "A new skill still has the description of a template. It is not released, unless this rule is off.",
        "say what the skill does, and when to use it";
    IGNORED_LEDGER = "ignored-ledger", Warning, ADJUSTABLE,
        "Git ignores the ledger or a part of it, so a clone would lack the released versions.",
        "add the lines `!.releases/` and `!**/.releases/**` to the end of .gitignore";
    LEFT_OUT = "left-out", Note, ADJUSTABLE,
        "A secret, a cache, a backup, a draft, an installed skill, or something that git or .skillignore ignores is not published.",
        "nothing to do if that is meant; `keep` in skillsite.toml publishes a path that only its name, git or a lock file excludes";
    NESTED_SKILL = "nested-skill", Note, ADJUSTABLE,
        "A SKILL.md lies inside another skill, and is published as one of that skill's files.",
        "to make it a skill of its own, move it out or set `nested_skills = true` in skillsite.toml";
    REPEATED_SKILL = "repeated-skill", Note, ADJUSTABLE,
        "The same skill stands in two places, and is published once.",
        "nothing to do if that is meant";
}
