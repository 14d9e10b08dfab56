//! The user's sites, logins, key ties, `.netrc` and token file. A file that is read can be added
//! to, and then still holds what it did.

use std::path::Path;

use skillsite_client::{
    Address, Credentials,
    named::{Keyring, Login, NamedSite, NamedSites, Owner, TokenSource, add_netrc},
};
use skillsite_model::token_file;
use skillsite_run::call::KeyTie;

use crate::files;

/// A file, its seed, and the check to make once an input stands in it.
type Setting = (&'static str, &'static str, fn(&Path));

const SETTINGS: [Setting; 5] = [
    (
        ".config/skillsite/sites.toml",
        "# Ours\n[sites.team]\nurl = \"https://example.com/a\"\n[sites]\nb = { url = \"../dist\" }\n",
        check_sites,
    ),
    (
        ".config/skillsite/credentials.toml",
        "[\"https://example.com/\"]\nusername = \"me\"\ntoken = \"t\"\n[\"http://b\"]\ntoken_env = \"T\"\n",
        check_logins,
    ),
    (
        ".config/skillsite/keys.toml",
        "PETS_KEY = \"https://example.com\"\nB = [\"http://b:81\", \"https://c\"]\n",
        check_ties,
    ),
    (
        ".netrc",
        "# Ours\nmachine example.com login me password \"a b\"\nmacdef m\nx\n\ndefault login a\n",
        check_netrc,
    ),
    ("tokens", "# Ours\nci: a#1 # note\r\nb\n", check_tokens),
];

pub(super) fn seeds() -> Vec<Vec<u8>> {
    files::numbered(SETTINGS.map(|(_, seed, _)| seed.into()))
}

pub(super) fn check(input: &[u8]) {
    let Some(((path, _, check_file), content)) = files::choose(&SETTINGS, input) else { return };
    files::write(Path::new(".").join(path), content);
    check_file(Path::new(path));
}

fn new_address() -> Address {
    "https://new.example.com/".parse().unwrap()
}

fn check_sites(_: &Path) {
    let Ok(before) = NamedSites::load() else { return };
    let name = "new".parse().unwrap();
    before.add(&NamedSite { name, address: new_address(), key: None, owner: Owner::User }).unwrap();
    let after = NamedSites::load().unwrap();
    assert_eq!(after.get("new").unwrap().address, new_address());
    for site in before.all().iter().filter(|site| site.name.as_str() != "new") {
        let kept = after.get(site.name.as_str()).unwrap();
        assert_eq!((&kept.address, kept.key), (&site.address, site.key));
    }
}

fn check_logins(_: &Path) {
    let Ok(before) = Keyring::load() else { return };
    let login = Login { username: None, source: TokenSource::Text("new".to_owned()) };
    Keyring::store(&new_address(), &login).unwrap();
    let after = Keyring::load().unwrap();
    assert_eq!(after.get(&new_address()).unwrap().source.read().unwrap(), "new");
    let seeded = "https://example.com/".parse().unwrap();
    let username = |keyring: &Keyring| keyring.get(&seeded).map(|login| login.username.clone());
    assert_eq!(username(&after), username(&before));
}

fn check_ties(path: &Path) {
    let Ok(ties) = KeyTie::read_all(path) else { return };
    let text = skillsite_client::read_text(path).unwrap();
    files::write(path, format!("NEW_TIE = \"https://new.example.com\"\n{text}"));
    if let Ok(more) = KeyTie::read_all(path) {
        assert_eq!(more.len(), ties.len() + 1);
        assert!(ties.iter().all(|tie| more.contains(tie)));
    }
}

/// Any word of the file may be a password, so a refusal quotes none.
fn check_netrc(_: &Path) {
    if let Err(refusal) = add_netrc(&mut Credentials::default(), &[]) {
        let refusal = refusal.to_string();
        assert!(refusal.ends_with("no keyword") || refusal.ends_with("UTF-8"), "{refusal}");
    }
}

fn check_tokens(path: &Path) {
    let Ok(text) = skillsite_client::read_text(path) else { return };
    let mut entries = token_file::entries(&format!("{text}\nnew: token"));
    assert_eq!(entries.pop().unwrap().token, "token");
    assert_eq!(entries, token_file::entries(&text));
}
