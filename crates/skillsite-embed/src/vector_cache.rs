//! The vectors that one model has made, on disk, each under the hash of its text.
//!
//! The file is a run of records of one size: 32 bytes of SHA-256, then little-endian floats. Records
//! are only appended, so a run that is interrupted keeps what it did.

use std::{
    collections::HashMap,
    io::{self, BufReader, Read, Write},
    path::PathBuf,
};

use skillsite_fs::FolderLock;
use skillsite_model::Sha256;

use crate::weights::decode_f32;

const HASH_BYTES: usize = 32;
/// Past this many vectors that a search does not need, the file starts again.
const MAX_UNUSED: usize = 200_000;

pub(crate) struct VectorCache {
    pub(crate) path: PathBuf,
    /// The floats in a vector.
    pub(crate) width: usize,
}

impl VectorCache {
    /// The vector of each text that has one.
    pub(crate) fn read(&self, texts: &[String]) -> io::Result<Vec<Option<Vec<f32>>>> {
        let hashes: Vec<Sha256> = texts.iter().map(|text| Sha256::of(text.as_bytes())).collect();
        let mut wanted: HashMap<&[u8], Option<Vec<f32>>> =
            hashes.iter().map(|hash| (hash.as_bytes().as_slice(), None)).collect();
        let mut reader = BufReader::new(fs_err::File::open(&self.path)?);
        let mut record = vec![0; self.record_bytes()];
        let mut unused = 0;
        while reader.read_exact(&mut record).is_ok() {
            let (hash, floats) = record.split_at(HASH_BYTES);
            match wanted.get_mut(hash) {
                Some(slot) => *slot = Some(decode_f32(floats)).filter(|it| is_unit_length(it)),
                None => unused += 1,
            }
        }
        if unused > MAX_UNUSED {
            fs_err::remove_file(&self.path)?;
        }
        Ok(hashes.iter().map(|hash| wanted[hash.as_bytes().as_slice()].clone()).collect())
    }

    pub(crate) fn append(&self, vectors: &[(&str, &[f32])]) -> io::Result<()> {
        let mut records = Vec::with_capacity(vectors.len() * self.record_bytes());
        for (text, vector) in vectors {
            records.extend(Sha256::of(text.as_bytes()).as_bytes());
            records.extend(vector.iter().flat_map(|float| float.to_le_bytes()));
        }
        let folder = self.path.parent().unwrap_or(&self.path);
        fs_err::create_dir_all(folder)?;
        let _lock = FolderLock::acquire(folder)?;
        let mut file = fs_err::OpenOptions::new().create(true).append(true).open(&self.path)?;
        // Half a record, left by a crash or a full disk, would put all later ones out of step.
        let length = file.metadata()?.len();
        let torn = length % self.record_bytes() as u64;
        if torn > 0 {
            fs_err::OpenOptions::new().write(true).open(&self.path)?.set_len(length - torn)?;
        }
        file.write_all(&records)
    }

    fn record_bytes(&self) -> usize {
        HASH_BYTES + self.width * size_of::<f32>()
    }
}

/// Every vector was stored with a length of 1, so any other is damaged.
fn is_unit_length(vector: &[f32]) -> bool {
    let squared: f32 = vector.iter().map(|float| float * float).sum();
    (squared - 1.0).abs() < 0.001
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_torn_or_damaged_record_costs_only_itself() {
        let folder = tempfile::tempdir().unwrap();
        let cache = VectorCache { path: folder.path().join("vectors"), width: 2 };
        cache
            .append(&[("a", &[1.0, 0.0]), ("damaged", &[7.0, 0.0]), ("torn", &[0.0, 1.0])])
            .unwrap();
        let bytes = fs_err::read(&cache.path).unwrap();
        fs_err::write(&cache.path, &bytes[..bytes.len() - 3]).unwrap();
        cache.append(&[("b", &[0.6, 0.8])]).unwrap();

        let texts = ["b", "torn", "damaged", "a", "b"].map(String::from);
        let b = Some(vec![0.6, 0.8]);
        assert_eq!(cache.read(&texts).unwrap(), [b.clone(), None, None, Some(vec![1.0, 0.0]), b]);
    }

    #[test]
    fn the_file_starts_again_past_200_000_unused_vectors_and_the_wanted_are_still_given() {
        let folder = tempfile::tempdir().unwrap();
        let cache = VectorCache { path: folder.path().join("vectors"), width: 1 };
        fs_err::write(&cache.path, vec![0; 200_000 * cache.record_bytes()]).unwrap();
        for (text, is_kept) in [("wanted", true), ("one too many", false)] {
            cache.append(&[(text, &[1.0])]).unwrap();
            assert_eq!(cache.read(&["wanted".to_owned()]).unwrap(), [Some(vec![1.0])]);
            assert_eq!(cache.path.exists(), is_kept);
        }
    }
}
