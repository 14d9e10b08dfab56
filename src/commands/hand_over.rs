//! `skillsite hand-over`.

use std::path::PathBuf;

use skillsite::project::Purpose;
use skillsite_fs::Readers;

use super::source::SourceArgs;
use crate::{
    console,
    failure::{Failure, Outcome},
    signing,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The public key that is to sign the site from now on
    #[arg(value_name = "NEW.pub")]
    new: PathBuf,

    /// The private key that signs it today [default: the key in SKILLSITE_SIGNING_KEY]
    #[arg(long, value_name = "KEY")]
    sign: Option<PathBuf>,

    /// The folder of skills [default: skills]
    #[arg(long, value_name = "DIR")]
    source: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> Outcome {
    let project = SourceArgs { source: args.source, date: None }.open(Purpose::Read)?;
    let Some(old) = signing::private_key(args.sign.as_deref(), &project.root)? else {
        let failure = Failure::usage("a handover needs the key that signs the site today");
        return Err(failure.hint("name it with --sign"));
    };
    let new = signing::public_key(&args.new)?;

    let path = signing::handovers_path(&project.root);
    let mut handovers = signing::handovers(&project.root)?;
    handovers.add(&old, new).map_err(|cause| signing::unusable(path.display(), cause))?;
    skillsite_fs::replace(&path, handovers.to_string().as_bytes(), Readers::Anyone)?;
    console::note(format!(
        "Handed the site over from {} to {}",
        old.public().fingerprint(),
        new.fingerprint()
    ));
    console::hint(format!("commit {}, and sign with the new key from now on", path.display()));
    Ok(())
}
