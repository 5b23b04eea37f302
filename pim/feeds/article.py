"""The article on a web page, without what surrounds it."""

import warnings

from w3lib.encoding import html_to_unicode

from pim.errors import FeedError
from pim.feeds.addresses import web_link
from pim.feeds.clean import clean_html, printable, text_of_cleaned, text_to_html
from pim.feeds.passages import LONGEST_TITLE, one_line
from pim.feeds.response import Response
from pim.model import Item

MOST_TAGS = 100_000


def read_article(response: Response) -> Item:
    """The page's title, text and HTML. The text is empty if there is no article to find."""
    kind = (response.content_type or "").partition(";")[0].strip().lower()
    is_binary = response.body.startswith(b"%PDF") or (not kind and b"\0\0\0" in response.body[:1024])
    if is_binary or (kind and "html" not in kind and kind != "text/plain"):
        raise FeedError("The address leads to a file, not to a web page.")
    page = html_to_unicode(response.content_type, response.body)[1]
    if kind == "text/plain":
        html = text_to_html(printable(page))
        return Item(text=text_of_cleaned(html), html=html)
    if page.count("<") > MOST_TAGS:
        raise FeedError(f"The page has more than {MOST_TAGS:,} tags.")
    try:
        return _extract(page, response.source.url)
    except (ValueError, RecursionError):
        raise FeedError("The page is too odd to be read.") from None


def _extract(page: str, url: str) -> Item:
    # trafilatura's downloader, which is never used here, warns that it can't speak SOCKS.
    warnings.filterwarnings("ignore", "SOCKS support in urllib3")
    import trafilatura

    tree = trafilatura.load_html(printable(page))
    if tree is None:
        return Item()
    base = web_link(next(iter(tree.xpath("//base/@href")), ""), url) or url
    title = tree.xpath("string(//meta[@property='og:title']/@content)") or tree.findtext(".//title") or ""
    is_right_to_left = bool(tree.xpath("//html[@dir='rtl'] | //body[@dir='rtl']"))
    tree.make_links_absolute(base, resolve_base_href=False, handle_failures="discard")
    found = trafilatura.extract(
        tree,
        output_format="html",
        include_comments=False,
        include_formatting=True,
        include_images=True,
        include_links=True,
    )
    html = clean_html(f'<div dir="rtl">{found}</div>' if found and is_right_to_left else found or "", base)
    return Item(title=one_line(title)[:LONGEST_TITLE], text=text_of_cleaned(html), html=html)
