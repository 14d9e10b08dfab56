//! What every page has around its content.

use maud::{DOCTYPE, Markup, html};
use skillsite_model::{
    layout::{self, BROWSE},
    text::{one_line, shorten},
};

use super::brief;
use crate::Options;

/// The name of the feed in the catalogue's folder.
pub(super) const FEED: &str = "feed.xml";

/// About as much as a search engine or a link preview shows.
const DESCRIPTION_LENGTH: usize = 160;

/// Where a page lies in dist.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// `index.html`, which sends a browser on to the list.
    Home,
    /// `browse/`.
    List,
    /// `browse/<id>/`.
    Skill,
}

impl Place {
    /// The way to the top of dist.
    pub(super) const fn root(self) -> &'static str {
        match self {
            Self::Home => "./",
            Self::List => "../",
            Self::Skill => "../../",
        }
    }

    /// The way to the list.
    pub(super) fn list(self) -> String {
        match self {
            Self::Home => format!("{BROWSE}/"),
            Self::List => "./".to_owned(),
            Self::Skill => "../".to_owned(),
        }
    }
}

pub(super) struct Page<'a> {
    pub(super) place: Place,
    /// The `page-id`, by which an agent confirms what it is reading.
    pub(super) id: &'a str,
    /// What stands before the site's name in the title.
    pub(super) title: Option<&'a str>,
    pub(super) description: &'a str,
    pub(super) content: Markup,
}

impl Page<'_> {
    pub(super) fn render(self, options: &Options) -> String {
        let (root, list) = (self.place.root(), self.place.list());
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width,initial-scale=1";
                    // For hosts that send no headers of ours.
                    meta http-equiv="Content-Security-Policy" content="default-src 'self'";
                    @if self.place == Place::Home {
                        meta http-equiv="refresh" content={ "0;url=" (list) };
                    }
                    title { @if let Some(title) = self.title { (title) " · " } (options.title) }
                    meta name="page-id" content=(self.id);
                    meta name="description"
                        content=(one_line(&shorten(self.description, DESCRIPTION_LENGTH)));
                    link rel="icon" href={ (list) "icon.svg" };
                    link rel="stylesheet" href={ (list) "site.css" };
                    @if options.outputs.feed {
                        link rel="alternate" type="application/atom+xml" href={ (list) (FEED) };
                    }
                    script type="module" src={ (list) "site.js" } {}
                }
                body {
                    a.skip href="#page.content" { "Skip to the content" }
                    header.bar {
                        a.brand href=(list) { (options.title) }
                        @if self.place == Place::Skill { (search_form(self.place, "Search skills")) }
                        nav aria-label="For agents" {
                            @if options.outputs.llms {
                                a href={ (root) (layout::LLMS) } { (layout::LLMS) } " "
                            }
                            a href={ (root) (layout::INDEX) } { (layout::INDEX) }
                        }
                    }
                    main id="page.content" { (self.content) }
                }
            }
            "\n"
        };
        brief::keep_markers_unique(page.into_string())
    }
}

pub(super) fn search_form(place: Place, prompt: &str) -> Markup {
    html! {
        form.search role="search" action=(place.list()) {
            input type="search" name="q" placeholder=(prompt) aria-label=(prompt)
                autocomplete="off" autocapitalize="off" spellcheck="false";
        }
    }
}

/// A command to copy. Without a base URL, the script puts the site's address in place of `SITE`.
pub(super) fn command(options: &Options, before: &str, after: &str) -> Markup {
    html! {
        pre.command tabindex="0" {
            code {
                (before)
                @match &options.base_url {
                    Some(url) => (url.as_str().trim_end_matches('/')),
                    None => var { "SITE" },
                }
                (after)
            }
        }
    }
}
