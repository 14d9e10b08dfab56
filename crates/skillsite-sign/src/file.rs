//! A JSON object that carries its own signature.
//!
//! ```text
//! {"id":"notes","versions":[...],"state":7,
//! "signature":"U1NIU0lH..."}
//! ```
//!
//! The second line signs the first, line break included, as the content of one path. The file is
//! still the same object with more fields, so readers that know nothing of signatures can use it.

use serde::Deserialize;

use crate::{Error, Handovers, PrivateKey, PublicKey, signature};

const LAST_LINE_START: &[u8] = b"\"signature\":\"";
const LAST_LINE_END: &[u8] = b"\"}";

/// A private key, with the handovers that lead to it.
#[derive(Debug)]
pub struct Signer {
    key: PrivateKey,
    former_keys: Vec<PublicKey>,
    /// The `handovers` field as JSON with its comma, or nothing.
    handovers: String,
}

/// What a valid signature says of a file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Seal {
    /// The key that signed it.
    pub key: PublicKey,
    /// The keys that handed over to that one, oldest first.
    pub former_keys: Vec<PublicKey>,
    /// A number that the publisher never lowers.
    pub state: u64,
}

#[derive(Deserialize)]
struct SignedFields {
    state: u64,
    #[serde(default)]
    handovers: Handovers,
}

impl Signer {
    /// Fails unless the handovers, if there are any, lead to the key.
    pub fn new(key: PrivateKey, handovers: &Handovers) -> Result<Self, Error> {
        let former_keys = handovers.former_keys(key.public())?;
        if handovers.is_empty() {
            return Ok(Self { key, former_keys, handovers: String::new() });
        }
        let handovers = format!("\"handovers\":{},", serde_json::json!(handovers));
        Ok(Self { key, former_keys, handovers })
    }

    /// The key that verifies its files.
    pub fn public_key(&self) -> PublicKey {
        self.key.public()
    }

    /// Whether a client that trusts `trusted` accepts its files.
    pub fn is_accepted_under(&self, trusted: PublicKey) -> bool {
        trusted == self.public_key() || self.former_keys.contains(&trusted)
    }

    /// Signs the file for `path`. `json` is an object on one line, with at least one field.
    pub fn sign(&self, path: &str, state: u64, mut json: Vec<u8>) -> Vec<u8> {
        let closing_brace = json.pop();
        debug_assert_eq!(closing_brace, Some(b'}'));
        json.extend(format!(",\"state\":{state},{}\n", self.handovers).as_bytes());
        let signature = signature::sign(&self.key, path, &json);
        json.extend([LAST_LINE_START, signature.as_bytes(), LAST_LINE_END].concat());
        json
    }
}

/// Whether a file has the form of a signed one. That is no proof of anything.
pub fn is_signed(file: &[u8]) -> bool {
    split(file).is_some()
}

/// Checks that the file was signed for `path`. Gives `None` for one without a signature.
pub fn verify(path: &str, file: &[u8]) -> Result<Option<Seal>, Error> {
    let Some((message, rest)) = split(file) else { return Ok(None) };
    // All that lies between is read as base64, so no unsigned field can hide there.
    let signature = rest.strip_suffix(LAST_LINE_END).ok_or(Error::BadSignature)?;
    let key = signature::signer(signature, path, message)?;
    let SignedFields { state, handovers } =
        serde_json::from_slice(file).map_err(|_| Error::BadSignature)?;
    Ok(Some(Seal { key, former_keys: handovers.former_keys(key)?, state }))
}

/// The signed bytes, and the last line from the first character of the signature.
fn split(file: &[u8]) -> Option<(&[u8], &[u8])> {
    let file = file.trim_ascii_end();
    let (message, last_line) = file.split_at(file.iter().rposition(|&byte| byte == b'\n')? + 1);
    Some((message, last_line.strip_prefix(LAST_LINE_START)?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::key::test_key;

    const PATH: &str = "skills/a/versions.json";

    fn signed() -> Vec<u8> {
        let signer = Signer::new(test_key(1), &Handovers::default()).unwrap();
        signer.sign(PATH, 7, br#"{"id":"a"}"#.to_vec())
    }

    #[test]
    fn a_signature_holds_for_its_own_path_only() {
        let seal = Seal { key: test_key(1).public(), former_keys: Vec::new(), state: 7 };
        assert_eq!(verify(PATH, &signed()).unwrap(), Some(seal));
        assert!(verify("skills/b/versions.json", &signed()).is_err());
        assert_eq!(verify(PATH, br#"{"id":"a"}"#).unwrap(), None);
    }

    #[test]
    fn no_byte_can_change_and_no_field_be_added() {
        let file = signed();
        for position in 0..file.len() {
            let mut altered = file.clone();
            altered[position] ^= 1;
            assert!(!matches!(verify(PATH, &altered), Ok(Some(_))), "byte {position}");
        }
        let extended = [&file[..file.len() - 1], br#","latest":"9.0.0"}"#].concat();
        assert!(verify(PATH, &extended).is_err());
    }
}
