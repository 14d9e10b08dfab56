//! Fetches a model from the Hugging Face hub into the cache, once.

use std::{
    io::{Read, Write},
    path::Path,
    time::Duration,
};

use skillsite_fs::FolderLock;
use skillsite_model::Sha256Writer;
use ureq::{
    Agent,
    tls::{RootCerts, TlsConfig},
};

use crate::{
    Error, Options, Progress,
    files::{self, Files},
};

/// In the order of [`Files::hashes`].
const FILES: [&str; 4] = [files::CONFIG, files::POOLING, files::TOKENIZER, files::WEIGHTS];
/// Holds the hashes of the files as they arrived, which show damage where none are pinned.
const HASHES: &str = "hashes";
/// A larger model would be too slow to search with.
const MAX_FILE_BYTES: u64 = 2 << 30;
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(60);
const BODY_TIMEOUT: Duration = Duration::from_secs(3600);

/// One revision of a model on the hub.
pub(crate) struct Revision<'a> {
    repository: &'a str,
    revision: &'a str,
    /// The SHA-256 of each of [`FILES`], if they are pinned.
    hashes: Option<[&'a str; 4]>,
}

pub(crate) const ENGLISH: Revision = Revision {
    repository: "ibm-granite/granite-embedding-30m-english",
    revision: "9b5b096411652ec1189c68fcfb90d0a82c5b45af",
    hashes: Some([
        "875a866ab8bd1bdf0aa304977ce49c03c97323546ea67cb24110c00214cff984",
        "7fae3727656cff4a760964a58f1e4b31695c97c75d2e26346df32a87d494bbca",
        "33465117406b9007673e8ba283f7f1383d9b5094df947481af60eec94ed7d7bd",
        "3b1fcdc9c5eb954f603bc386474e321505ff29c6c67f21e3aa8db3d2d1a533cf",
    ]),
};

pub(crate) const MULTILINGUAL: Revision = Revision {
    repository: "ibm-granite/granite-embedding-107m-multilingual",
    revision: "d6cffd338414d6a1c1f5decfad5fec62eebc90d5",
    hashes: Some([
        "aa3b6a5d1d6efeacdb844fb8ba773556463af2195003ad5e70a6f014d11be9cf",
        "7fae3727656cff4a760964a58f1e4b31695c97c75d2e26346df32a87d494bbca",
        "7fc9e475f2ac473f070052d92b0c46ec2b91d9cd672935feb6fd837a65d33f78",
        "ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283",
    ]),
};

impl<'a> Revision<'a> {
    pub(crate) fn main_of(repository: &'a str) -> Self {
        Self { repository, revision: "main", hashes: None }
    }

    /// The model's files, from the cache if they are there and intact.
    pub(crate) fn fetch(&self, options: &Options) -> Result<Files, Error> {
        let cache = options.cache.as_ref().ok_or(Error::NoCache)?;
        let parent = cache.join("models").join(self.repository);
        let folder = parent.join(self.revision);
        if let Some(files) = self.read_intact(&folder) {
            return Ok(files);
        }
        let Some(hub) = &options.hub else {
            return Err(Error::NotDownloaded(self.repository.to_owned()));
        };

        // Of several processes that start together, one downloads and the others wait for it.
        fs_err::create_dir_all(&parent)?;
        let _lock = FolderLock::acquire_through(&parent.join("lock"))?;
        if let Some(files) = self.read_intact(&folder) {
            return Ok(files);
        }

        // The folder appears whole or not at all. What an interrupted run left is written over.
        let partial = parent.join("partial");
        remove_folder(&partial)?;
        self.download_all(hub, &partial, options)?;
        remove_folder(&folder)?;
        skillsite_fs::rename(&partial, &folder)?;
        Ok(Files::read(&folder)?)
    }

    fn read_intact(&self, folder: &Path) -> Option<Files> {
        let files = Files::read(folder).ok()?;
        let expected = match self.hashes {
            Some(pinned) => pinned.join("\n"),
            None => fs_err::read_to_string(folder.join(HASHES)).ok()?,
        };
        (files.hashes().join("\n") == expected).then_some(files)
    }

    fn download_all(&self, hub: &str, folder: &Path, options: &Options) -> Result<(), Error> {
        let agent = agent();
        let hub = hub.trim_end_matches('/');
        let mut hashes = Vec::new();
        for (position, name) in FILES.into_iter().enumerate() {
            let url = format!("{hub}/{}/resolve/{}/{name}", self.repository, self.revision);
            let pinned = self.hashes.map(|hashes| hashes[position]);
            let failed = |cause: String| Error::Download { url: url.clone(), cause };
            let body = match agent.get(&url).call() {
                Ok(response) => response.into_body(),
                Err(ureq::Error::StatusCode(404)) if name == files::POOLING && pinned.is_none() => {
                    continue;
                }
                Err(cause) => return Err(failed(cause.to_string())),
            };
            let total = body.content_length();
            if total > Some(MAX_FILE_BYTES) {
                return Err(failed(format!("it is over {} GiB", MAX_FILE_BYTES >> 30)));
            }
            let report = |done| (options.progress)(Progress::Download { url: &url, done, total });
            let reader = body.into_with_config().limit(MAX_FILE_BYTES).reader();
            let hash =
                save(reader, &folder.join(name), report).map_err(|it| failed(it.to_string()))?;
            if let Some(pinned) = pinned
                && hash != pinned
            {
                return Err(failed(format!("its SHA-256 is {hash}, not the pinned {pinned}")));
            }
            hashes.push(hash);
        }
        Ok(fs_err::write(folder.join(HASHES), hashes.join("\n"))?)
    }
}

fn agent() -> Agent {
    let config = Agent::config_builder()
        .user_agent(concat!("skillsite/", env!("CARGO_PKG_VERSION")))
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .timeout_connect(Some(RESPONSE_TIMEOUT))
        .timeout_recv_response(Some(RESPONSE_TIMEOUT))
        .timeout_recv_body(Some(BODY_TIMEOUT));
    config.build().into()
}

/// Writes a stream to a file, reporting the bytes so far, and gives its hash.
fn save(mut reader: impl Read, path: &Path, report: impl Fn(u64)) -> std::io::Result<String> {
    fs_err::create_dir_all(path.parent().unwrap_or(path))?;
    let mut file = fs_err::File::create(path)?;
    let mut hash = Sha256Writer::default();
    let mut buffer = vec![0; 1 << 16];
    let mut done = 0;
    report(done);
    loop {
        let length = reader.read(&mut buffer)?;
        if length == 0 {
            file.sync_all()?;
            return Ok(hash.finish().to_string());
        }
        file.write_all(&buffer[..length])?;
        hash.update(&buffer[..length]);
        done += length as u64;
        report(done);
    }
}

fn remove_folder(folder: &Path) -> std::io::Result<()> {
    if folder.exists() { fs_err::remove_dir_all(folder) } else { Ok(()) }
}
