//! The parts of a text that lead somewhere: links, images, and names in backticks.

use pulldown_cmark::LinkType;

use super::{Link, Writer, bare_address::split_at_address};
use crate::emit::browse::links::Target;

impl Writer<'_> {
    pub(super) fn start_link(&mut self, kind: LinkType, address: &str, title: &str) {
        let target = match kind {
            LinkType::Email => Some(Target::Elsewhere(format!("mailto:{address}").into())),
            _ => self.links.resolve(address),
        };
        let is_followed = target.is_some();
        if let Some(target) = target {
            self.enclose("<a href=\"", target.href(), "\"");
            if !title.is_empty() {
                self.enclose(" title=\"", title, "\"");
            }
            self.html.push('>');
        }
        let shows_address = !is_followed && kind != LinkType::Autolink;
        let address = address.to_owned();
        self.link = Some(Link { address, text_start: self.html.len(), is_followed, shows_address });
    }

    pub(super) fn end_link(&mut self) {
        let Some(Link { address, text_start, is_followed, shows_address }) = self.link.take()
        else {
            return;
        };
        let text = &self.html[text_start..];
        if text.trim().is_empty() {
            self.text(&address);
        } else if shows_address && !text.contains(address.trim_start_matches("./")) {
            self.unfollowed(&address);
        }
        if is_followed {
            self.html += "</a>";
        }
    }

    pub(super) fn image(&mut self, address: &str, alternative: &str) {
        let label = if alternative.trim().is_empty() { address } else { alternative };
        match self.links.resolve(address) {
            Some(Target::File(href)) => {
                self.enclose("<img loading=\"lazy\" src=\"", &href, "\"");
                self.enclose(" alt=\"", label, "\">");
            }
            Some(_) if self.link.is_some() => self.text(label),
            Some(target) => self.link_to(target.href(), &format!("Image: {label}")),
            None => {
                self.text(alternative);
                self.unfollowed(address);
            }
        }
    }

    fn unfollowed(&mut self, address: &str) {
        self.enclose(r#" <span class="address">("#, address, ")</span>");
    }

    /// Code that names a file or another skill leads to it.
    pub(super) fn code(&mut self, code: &str) {
        let target = if self.link.is_none() { self.links.resolve_code(code) } else { None };
        if let Some(target) = &target {
            self.enclose("<a href=\"", target.href(), "\">");
        }
        self.html += "<code>";
        self.text(code);
        self.html += if target.is_some() { "</code></a>" } else { "</code>" };
    }

    /// Lists of related skills often have each id in bold.
    pub(super) fn link_bold_id(&mut self) {
        let text = self.html.get(self.bold_start..).unwrap_or_default();
        if self.link.is_none()
            && let Some(target) = self.links.resolve_id(text)
        {
            let text = self.html.split_off(self.bold_start);
            self.enclose("<a href=\"", target.href(), "\">");
            self.html.extend([&text, "</a>"]);
        }
    }

    /// The parser cuts text at each mark that it looked at, even inside an address. So from the
    /// start of one, the pieces wait for [`Self::end_prose`].
    pub(super) fn prose(&mut self, text: &str) {
        let may_link = self.may_have_addresses && !self.is_verbatim && self.link.is_none();
        if may_link && (!self.prose.is_empty() || text.contains("://")) {
            self.prose += text;
        } else {
            self.text(text);
        }
    }

    pub(super) fn end_prose(&mut self) {
        if !self.prose.is_empty() {
            let prose = std::mem::take(&mut self.prose);
            self.text_with_addresses(&prose);
        }
    }

    fn text_with_addresses(&mut self, mut text: &str) {
        while let Some((before, address, after)) = split_at_address(text) {
            self.text(before);
            self.link_to(address, address);
            text = after;
        }
        self.text(text);
    }

    fn link_to(&mut self, href: &str, text: &str) {
        self.enclose("<a href=\"", href, "\">");
        self.text(text);
        self.html += "</a>";
    }
}
