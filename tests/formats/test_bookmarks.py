from pim.model import Kind

BROWSER = """<!DOCTYPE NETSCAPE-Bookmark-file-1>
<H1>Bookmarks</H1>
<DL><p>
  <DT><A HREF="place:sort=12">Recent</A>
  <DT><H3 PERSONAL_TOOLBAR_FOLDER="true">Bar</H3>
  <DL><p>
    <DT><H3>Work</H3>
    <DD>About the folder
    <DL><p>
      <DT><H3>Python</H3>
      <DL><p>
        <DT><A HREF="https://example.org/?a=1&copy=2" ADD_DATE="1719302400000000">Q&amp;A</A>
      </DL><p>
      <DT><A HREF="https://example.org/b" TAGS="one,two words" TOREAD="1">B</A>
      <DD>Worth it,
says <a href="https://example.org/x">X</a>
    </DL><p>
  </DL><p>
  <DT><A HREF="javascript:alert(%22hi%22)">Tool</A>
</DL>"""

POCKET = """<html><head><title>Pocket Export</title></head><body>
<h1>Unread</h1><ul><li><a href="https://example.org/1" time_added="1719302400" tags="a,b">One</a></li></ul>
<h1>Read Archive</h1><ul><li><a href="https://example.org/2" time_added="0" tags="">Two</a></li></ul>"""


def test_a_browser(load_file):
    first, second, tool = load_file("b.html", BROWSER).items
    assert (first.kind, first.title, first.url) == (Kind.BOOKMARK, "Q&A", "https://example.org/?a=1&copy=2")
    assert (first.tags, first.date, first.read) == (("Work/Python",), 1719302400, True)
    assert (second.tags, second.categories, second.read) == (("one", "two words"), ("Work",), False)
    assert second.text == "Worth it,\nsays X"
    assert (tool.url, tool.text, tool.tags) == (None, 'javascript:alert("hi")', ())


def test_pocket(load_file):
    found = [(item.title, item.tags, item.date, item.read) for item in load_file("p.html", POCKET).items]
    assert found == [("One", ("a", "b"), 1719302400, False), ("Two", (), None, True)]


def test_a_web_page_is_not_a_list_of_bookmarks(load_file):
    found = load_file("page.html", '<p><a href="https://example.org/">Home</a>')
    assert not found.items and "no format" in found.failures[0]


def test_endless_nesting_is_refused(load_file):
    assert "nested" in load_file("b.html", BROWSER + "<DL><DT>" * 50_000).failures[0]
