//! A key that is read is written in a form that reads the same, and a private one can sign.

use skillsite_sign::{Handovers, PrivateKey, PublicKey, Signer, verify};
use ssh_key::{LineEnding, private::Ed25519Keypair};

use crate::files;

pub(super) fn seeds() -> Vec<Vec<u8>> {
    vec![files::read("tests/fixtures/signed-1/first.pub"), private_key_file(1).into_bytes()]
}

pub(super) fn check(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    if let Ok(key) = text.parse::<PublicKey>() {
        assert_eq!(key.to_string().parse::<PublicKey>().unwrap(), key);
        assert!(key.fingerprint().starts_with("SHA256:"));
    }
    if let Ok(key) = text.parse::<PrivateKey>() {
        let signer = Signer::new(key, &Handovers::default()).unwrap();
        let file = signer.sign("index.json", 1, br#"{"a":1}"#.to_vec());
        assert_eq!(verify("index.json", &file).unwrap().unwrap().key, signer.public_key());
    }
}

pub(super) fn private_key(seed: u8) -> PrivateKey {
    private_key_file(seed).parse().unwrap()
}

fn private_key_file(seed: u8) -> String {
    let key = ssh_key::PrivateKey::from(Ed25519Keypair::from_seed(&[seed; 32]));
    key.to_openssh(LineEnding::LF).unwrap().to_string()
}
