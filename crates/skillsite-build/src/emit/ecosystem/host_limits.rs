//! What common static hosts refuse, or drop without a word.

use skillsite_model::{
    ManifestFiles,
    layout::{self, DistPath, SkillPart},
};

const CLOUDFLARE_FILES: usize = 20_000;
const CLOUDFLARE_FILE_MIB: u64 = 25;
const GITHUB_PAGES_SITE_MB: u64 = 1000;

/// One line for each limit that is passed. `files` is all of dist but the manifest.
pub(super) fn warnings(files: &ManifestFiles) -> Vec<String> {
    let count = files.len() + 1;
    let megabytes = files.iter().map(|(_, entry)| entry.size).sum::<u64>().div_ceil(1_000_000);
    let too_large = name_some(files, |_, size| size > CLOUDFLARE_FILE_MIB << 20);
    let warnings = [
        (count > CLOUDFLARE_FILES).then(|| {
            format!("Cloudflare's free plan takes {CLOUDFLARE_FILES} files, and the site has {count}; {}", how_to_save(files))
        }),
        too_large.map(|files| {
            format!("Cloudflare refuses files over {CLOUDFLARE_FILE_MIB} MiB: {files}")
        }),
        (megabytes > GITHUB_PAGES_SITE_MB).then(|| {
            format!("GitHub Pages takes {GITHUB_PAGES_SITE_MB} MB, and the site has {megabytes}")
        }),
        name_some(files, |path, _| path.bytes().any(|byte| byte == b'#' || byte == b'?'))
            .map(|files| format!("Netlify refuses `#` and `?` in a name: {files}")),
        name_some(files, |path, _| is_left_out_of_legacy_discovery(path))
            .map(|files| format!("OpenCode and Hermes will miss files that Netlify or GitHub Pages leaves out: {files}")),
    ];
    warnings.into_iter().flatten().collect()
}

/// The catalogue's extra pages grow with every release and every bundled text, so they are named.
fn how_to_save(files: &ManifestFiles) -> String {
    let is_extra_page = |path: &str| match DistPath::parse(path) {
        DistPath::Skill(_, SkillPart::Page(name)) => name != layout::FOLDER_PAGE,
        _ => false,
    };
    match files.keys().filter(|path| is_extra_page(path.as_str())).count() {
        0 => "outputs that you do not need can be turned off under [outputs]".to_owned(),
        pages => format!(
            "`extra_pages = false` under [outputs] saves {pages}, and other outputs can be turned off there too"
        ),
    }
}

/// Other clients have a zip or a spare copy to turn to.
fn is_left_out_of_legacy_discovery(path: &str) -> bool {
    path.strip_prefix(layout::LEGACY_DISCOVERY).is_some_and(layout::is_left_out_by_hosts)
}

/// The first of the files that fit, and how many more there are.
fn name_some(files: &ManifestFiles, fits: impl Fn(&str, u64) -> bool + Copy) -> Option<String> {
    let paths = files.iter().filter(|(path, entry)| fits(path.as_str(), entry.size));
    let first = paths.clone().map(|(path, _)| path).min()?;
    Some(match paths.count() - 1 {
        0 => first.to_string(),
        more => format!("{first} and {more} more"),
    })
}

#[cfg(test)]
mod tests {
    use skillsite_model::ManifestEntry;

    use super::*;

    fn warned(files: impl IntoIterator<Item = (String, u64)>) -> Vec<String> {
        let entry = |size| ManifestEntry { size, ..ManifestEntry::of(b"") };
        let files = files.into_iter().map(|(path, size)| (path.parse().unwrap(), entry(size)));
        warnings(&files.collect())
    }

    fn alike(count: usize, size: u64) -> Vec<String> {
        warned((0..count).map(|number| (format!("f{number}"), size)))
    }

    #[test]
    fn a_limit_may_be_reached_but_not_passed() {
        assert_eq!(alike(19_999, 1), [""; 0]);
        assert!(alike(20_000, 1)[0].contains("20000 files, and the site has 20001"));
        assert_eq!(alike(2, 25 << 20), [""; 0]);
        let too_large = alike(2, (25 << 20) + 1);
        assert_eq!(too_large, ["Cloudflare refuses files over 25 MiB: f0 and 1 more"]);
        assert_eq!(alike(100, 10_000_000), [""; 0]);
        assert_eq!(alike(100, 10_000_001), ["GitHub Pages takes 1000 MB, and the site has 1001"]);
    }

    #[test]
    fn too_many_files_names_the_setting_for_the_extra_pages() {
        let pages = (0..20_000).map(|number| (format!("browse/a/1.0.{number}.html"), 1));
        let warnings = warned(pages.chain([("browse/a/index.html".to_owned(), 1)]));
        assert!(warnings[0].contains("`extra_pages = false` under [outputs] saves 20000,"));
        assert!(!alike(20_000, 1)[0].contains("extra_pages"));
    }

    #[test]
    fn only_the_authors_odd_names_are_named() {
        let paths = [
            ".nojekyll",
            "skills/a/1.0.0/.well-known/agent-skills/index.json",
            "skills/a/1.0.0/.env.example",
            ".well-known/skills/a/.env.example",
            ".well-known/skills/a/site/_headers",
            ".well-known/skills/a/SKILL.md",
            "skills/a/1.0.0/c#.md",
        ];
        assert_eq!(
            warned(paths.map(|path| (path.to_owned(), 1))),
            [
                "Netlify refuses `#` and `?` in a name: skills/a/1.0.0/c#.md",
                "OpenCode and Hermes will miss files that Netlify or GitHub Pages leaves out: \
                 .well-known/skills/a/.env.example and 1 more",
            ]
        );
    }
}
