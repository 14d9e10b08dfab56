//! A running gateway takes up any settings, or refuses them by the file's name and without a token.

use std::{
    path::PathBuf,
    sync::{Arc, LazyLock, Mutex},
    time::SystemTime,
};

use skillsite_gateway::{Event, Gateway, Options};
use skillsite_serve::LogTarget;

use crate::files;

const SETTINGS: &str = "./gateway.toml";
/// TOML allows a key only once, so no input can have other files read.
const TOKEN_FILES: &str = "agent_tokens = 'agents.txt'\nperson_tokens = 'people.txt'\n";
const TOKEN: &str = "0123456789abcdef0123456789abcdef";

const SEED: &str = r#"allow_hosts = ["example.com:8443"]
allow_keys = "KEY=https://example.com"
refresh_seconds = 5
[[grants]]
agents = ["ada"]
skills = ["notes", "*"]
expires = 2099-06-30
[defaults]
quota = "10/second"
queue = 3
[skills.notes]
concurrency = 4
trial = { version = "1.1.0", percent = 10 }
"#;

static REFUSAL: Mutex<Option<String>> = Mutex::new(None);

static GATEWAY: LazyLock<Gateway> = LazyLock::new(|| {
    files::copy("tests/fixtures/signed-1/dist", "dist");
    files::write("./agents.txt", format!("ada: a{TOKEN}\n"));
    files::write("./people.txt", format!("pat: p{TOKEN}\n"));
    files::write(SETTINGS, [TOKEN_FILES, SEED].concat());
    let options = Options {
        site: "dist".parse().unwrap(),
        client: skillsite_client::Options::default(),
        settings: PathBuf::from(SETTINGS),
        audit_log: LogTarget::File("audit.log".into()),
        clock: Arc::new(SystemTime::now),
    };
    let note_refusal = |event| {
        if let Event::ReloadFailed(error) = event {
            *REFUSAL.lock().unwrap() = Some(error.to_string());
        }
    };
    Gateway::open(&options, note_refusal).unwrap()
});

pub(super) fn seeds() -> Vec<Vec<u8>> {
    files::texts(&[SEED])
}

pub(super) fn check(input: &[u8]) {
    let gateway = &*GATEWAY;
    files::write(SETTINGS, [TOKEN_FILES.as_bytes(), input].concat());
    gateway.reload();
    if let Some(refusal) = REFUSAL.lock().unwrap().take() {
        assert!(refusal.contains(SETTINGS), "{refusal}");
        assert!(!refusal.contains(TOKEN) || String::from_utf8_lossy(input).contains(TOKEN));
    }
}
