//! Opens zip files (which Office documents, wheels and jars are), gzip and tar, and the
//! compressed text of PNG and PDF files, within a budget.

use std::{
    cell::Cell,
    fmt::Display,
    io::{Cursor, Read},
    rc::Rc,
};

use super::{Obstacle, pdf, png};

/// What a member costs besides its bytes, so that empty ones cannot be countless.
const MEMBER_COST: usize = 256;

/// How the formats that are not opened start.
const UNSUPPORTED: &[(&[u8], &str)] = &[
    (b"\xFD7zXZ\0", "xz"),
    (b"7z\xBC\xAF\x27\x1C", "7z"),
    (b"Rar!\x1A\x07", "RAR"),
    (b"\x28\xB5\x2F\xFD", "Zstandard"),
    (b"\x04\x22\x4D\x18", "LZ4"),
];

/// Hears each member's name, and its content or why that cannot be had.
type Visitor<'a> = dyn FnMut(&str, Result<&[u8], Obstacle>) + 'a;

#[derive(Clone, Copy)]
pub(super) enum Format {
    Zip,
    Gzip,
    Tar,
    Png,
    Pdf,
    Unsupported(&'static str),
}

impl Format {
    /// Goes by content, since a name can be anything.
    pub(super) fn of(bytes: &[u8]) -> Option<Self> {
        let has = |at: usize, magic: &[u8]| bytes.get(at..).is_some_and(|it| it.starts_with(magic));
        // A zip file may follow a program, and is then known by its last record.
        let ends_as_zip = bytes.len() > 22 && has(bytes.len() - 22, b"PK\x05\x06");
        if has(0, b"\x1F\x8B\x08") {
            Some(Self::Gzip)
        } else if has(257, b"ustar\0") || has(257, b"ustar  \0") {
            Some(Self::Tar)
        } else if has(0, b"PK\x03\x04") || ends_as_zip {
            Some(Self::Zip)
        } else if has(0, png::SIGNATURE) {
            Some(Self::Png)
        } else if has(0, b"%PDF-") {
            Some(Self::Pdf)
        } else if has(0, b"BZh") && has(4, b"1AY&SY") {
            Some(Self::Unsupported("bzip2"))
        } else {
            let (_, name) = UNSUPPORTED.iter().find(|(magic, _)| has(0, magic))?;
            Some(Self::Unsupported(name))
        }
    }

    pub(super) fn unpack(
        self,
        bytes: &[u8],
        budget: &Budget,
        visit: &mut Visitor,
    ) -> Result<(), Obstacle> {
        match self {
            Self::Gzip => budget.read("gzip", flate2::read::MultiGzDecoder::new(bytes), visit),
            Self::Zip => unzip(bytes, budget, visit),
            Self::Tar => untar(bytes, budget, visit),
            Self::Png => inflate(bytes, &png::texts(bytes), budget, visit),
            Self::Pdf => {
                let mut visit_joined = |name: &str, content: Result<&[u8], Obstacle>| match content
                {
                    Ok(content) => visit(name, Ok(&pdf::with_plain_words(content))),
                    Err(obstacle) => visit(name, Err(obstacle)),
                };
                inflate(bytes, &pdf::streams(bytes), budget, &mut visit_joined)
            }
            Self::Unsupported(name) => Err(Obstacle::Unsupported(name)),
        }
    }
}

fn unzip(bytes: &[u8], budget: &Budget, visit: &mut Visitor) -> Result<(), Obstacle> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    for index in 0..archive.len() {
        match archive.by_index(index) {
            Ok(member) => {
                let name = format!("`{}`", String::from_utf8_lossy(member.name_raw()));
                budget.read(&name, member, visit)?;
            }
            Err(error) => visit(&format!("member {}", index + 1), Err(unreadable(error))),
        }
    }
    Ok(())
}

fn untar(bytes: &[u8], budget: &Budget, visit: &mut Visitor) -> Result<(), Obstacle> {
    let mut archive = tar::Archive::new(bytes);
    archive.set_ignore_zeros(true);
    for member in archive.entries().map_err(unreadable)? {
        let member = member.map_err(unreadable)?;
        let name = format!("`{}`", String::from_utf8_lossy(&member.path_bytes()));
        budget.read(&name, member, visit)?;
    }
    Ok(())
}

/// Visits a file as it stands, and then each of its zlib streams.
fn inflate(
    file: &[u8],
    streams: &[impl AsRef<[u8]>],
    budget: &Budget,
    visit: &mut Visitor,
) -> Result<(), Obstacle> {
    // Without its first byte, the file is not taken for the same format again.
    visit("its plain parts", Ok(&file[1..]));
    for stream in streams {
        budget.read(
            "its compressed text",
            flate2::read::ZlibDecoder::new(stream.as_ref()),
            &mut |name, content| {
                // A PDF has streams in many other encodings, and these are no reason to refuse it.
                if content.is_ok() {
                    visit(name, content);
                }
            },
        )?;
    }
    Ok(())
}

fn unreadable(error: impl Display) -> Obstacle {
    Obstacle::Unreadable(error.to_string())
}

/// The bytes that one file's archives may still expand to. Clones draw on the same amount.
#[derive(Clone)]
pub(super) struct Budget {
    limit: usize,
    left: Rc<Cell<usize>>,
}

impl Budget {
    pub(super) fn new(limit: usize) -> Self {
        Self { limit, left: Rc::new(Cell::new(limit)) }
    }

    /// Expands one member. The size that an archive declares is not trusted.
    fn read(&self, name: &str, member: impl Read, visit: &mut Visitor) -> Result<(), Obstacle> {
        let left = self.left.get();
        let mut content = Vec::new();
        let outcome = member.take(left as u64).read_to_end(&mut content);
        self.left.set(left.saturating_sub(content.len() + MEMBER_COST));
        if self.left.get() == 0 {
            return Err(Obstacle::TooLarge(self.limit));
        }
        visit(name, Ok(&content));
        if let Err(error) = outcome {
            visit(name, Err(unreadable(error)));
        }
        Ok(())
    }
}
