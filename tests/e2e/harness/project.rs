//! A scratch folder in which the binary runs.

use std::{
    collections::BTreeMap,
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use serde_json::Value;

/// All that a program gets of the developer's environment: what it needs to start, and coverage.
const INHERITED_VARIABLES: [&str; 6] =
    ["PATH", "TMPDIR", "TEMP", "TMP", "SYSTEMROOT", "LLVM_PROFILE_FILE"];

/// The text of a small Agent Skill. `more` is further frontmatter, one key a line.
pub(crate) fn skill(name: &str, more: &str) -> String {
    let more = if more.is_empty() { String::new() } else { format!("{}\n", more.trim_end()) };
    format!(
        "---\nname: {name}\ndescription: Do {name} work. Use when asked to.\n{more}---\n\nThe body of {name}.\n"
    )
}

pub(crate) struct Project {
    folder: tempfile::TempDir,
    binary: PathBuf,
}

impl Project {
    pub(crate) fn new() -> Self {
        Self::with_binary(Path::new(env!("CARGO_BIN_EXE_skillsite")))
    }

    /// A project in which another copy of skillsite runs, such as an installed one.
    pub(crate) fn with_binary(binary: &Path) -> Self {
        Self { folder: tempfile::tempdir().unwrap(), binary: binary.to_owned() }
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub(crate) fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// Writes `skills/<name>/SKILL.md`.
    pub(crate) fn skill(&self, name: &str, more: &str) -> &Self {
        self.write(&format!("skills/{name}/SKILL.md"), skill(name, more))
    }

    /// Replaces text that the file must hold.
    #[track_caller]
    pub(crate) fn edit(&self, path: &str, old: &str, new: &str) -> &Self {
        let text = self.read(path);
        assert!(text.contains(old), "{path} does not hold {old:?}:\n{text}");
        self.write(path, text.replacen(old, new, 1))
    }

    pub(crate) fn remove(&self, path: &str) -> &Self {
        let path = self.path(path);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
        self
    }

    #[cfg(unix)]
    pub(crate) fn link(&self, path: &str, target: &str) -> &Self {
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
        self
    }

    /// Copies a folder into the project.
    pub(crate) fn copy(&self, from: &Path, to: &str) -> &Self {
        for entry in walkdir::WalkDir::new(from) {
            let entry = entry.unwrap();
            let target = self.path(to).join(entry.path().strip_prefix(from).unwrap());
            if entry.file_type().is_dir() {
                fs::create_dir_all(target).unwrap();
            } else {
                fs::copy(entry.path(), target).unwrap();
            }
        }
        self
    }

    #[track_caller]
    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    #[track_caller]
    pub(crate) fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    pub(crate) fn has(&self, path: &str) -> bool {
        self.path(path).exists()
    }

    /// Every file under a folder, by its path there.
    pub(crate) fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let folder = self.path(folder);
        let entries = walkdir::WalkDir::new(&folder).into_iter().map(Result::unwrap);
        (entries.filter(|entry| entry.file_type().is_file()))
            .map(|entry| {
                let path = entry.path().strip_prefix(&folder).unwrap().to_string_lossy();
                (path.replace('\\', "/"), fs::read(entry.path()).unwrap())
            })
            .collect()
    }

    /// No file under the folder may hold the text.
    #[track_caller]
    pub(crate) fn holds_nowhere(&self, folder: &str, text: &str) {
        for (path, bytes) in self.files(folder) {
            assert!(!String::from_utf8_lossy(&bytes).contains(text), "{path} holds {text:?}");
        }
    }

    /// Any program, set to run here with a home of its own and none of the developer's settings.
    pub(crate) fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.folder.path()).stdin(Stdio::null());
        command.env_clear();
        for name in INHERITED_VARIABLES {
            if let Some(value) = env::var_os(name) {
                command.env(name, value);
            }
        }
        command.env("HOME", self.path(".home")).env("NO_COLOR", "1");
        // Git reads neither the machine's configuration nor a repository around the scratch folder.
        command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_ATTR_NOSYSTEM", "1");
        command.env("GIT_CEILING_DIRECTORIES", env::temp_dir());
        command
    }

    /// Runs git with arguments that are separated by spaces.
    pub(crate) fn git(&self, args: &str) -> Run {
        let mut git = self.program("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
        Run::of(git.args(args.split(' ')))
    }

    /// The binary, set to run here.
    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(&self.binary);
        command.args(args);
        command
    }

    /// Runs the binary with arguments that are separated by spaces.
    pub(crate) fn run(&self, args: &str) -> Run {
        self.run_args(&args.split_whitespace().collect::<Vec<_>>())
    }

    pub(crate) fn run_args(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args))
    }

    /// Runs the binary, which must succeed.
    #[track_caller]
    pub(crate) fn ok(&self, args: &str) -> &Self {
        self.run(args).ok();
        self
    }
}

/// A finished process.
#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Run {
    #[track_caller]
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn ok(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub(crate) fn fails(self) -> Self {
        self.exits(1)
    }

    /// Stderr must hold the text.
    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "stderr lacks {text:?}:\n{}", self.stderr);
        self
    }

    /// Stdout must hold the text.
    #[track_caller]
    pub(crate) fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "stdout lacks {text:?}:\n{}", self.stdout);
        self
    }

    /// Neither stream may hold the text.
    #[track_caller]
    pub(crate) fn never_says(self, text: &str) -> Self {
        let output = format!("{}{}", self.stdout, self.stderr);
        assert!(!output.contains(text), "the output holds {text:?}:\n{output}");
        self
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}
