//! Handovers are written as they were read, and no edit of them makes a key a former one of the
//! site unless it signed so itself.

use std::sync::LazyLock;

use skillsite_sign::{Handovers, PrivateKey, Signer, verify};

use super::keys::private_key;

static KEYS: LazyLock<[PrivateKey; 3]> = LazyLock::new(|| [1, 2, 3].map(private_key));

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let mut chain = Handovers::default();
    chain.add(&KEYS[0], KEYS[1].public()).unwrap();
    chain.add(&KEYS[1], KEYS[2].public()).unwrap();
    vec![chain.to_string().into_bytes()]
}

pub(super) fn check(input: &[u8]) {
    let Ok(chain) = String::from_utf8_lossy(input).parse::<Handovers>() else { return };
    let written = chain.to_string();
    assert_eq!(written.parse::<Handovers>().unwrap().to_string(), written);

    let Ok(signer) = Signer::new(KEYS[2].clone(), &chain) else { return };
    let file = signer.sign("index.json", 1, br#"{"a":1}"#.to_vec());
    let former_keys = verify("index.json", &file).unwrap().unwrap().former_keys;
    assert!([KEYS[0].public(), KEYS[1].public()].ends_with(&former_keys));
}
