import pytest
from PySide6.QtCore import QBuffer, QUrl
from PySide6.QtGui import QColor, QImage, QImageWriter, QTextDocument

from pim.library import notes, subscribing
from pim.model import Enclosure, Item
from pim.ui.reader import document
from pim.ui.reader.pictures import decoded
from tests.server import Server, item, rss
from tests.ui.driver import wait_for


def png(width, height):
    image, buffer = QImage(width, height, QImage.Format.Format_RGB32), QBuffer()
    image.fill(QColor("#ff0000"))
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


def red_width(view):
    image = view.viewport().grab().toImage()
    rows = range(0, image.height(), 20)
    return max(sum(image.pixel(x, y) == 0xFFFF0000 for x in range(0, image.width(), 4)) * 4 for y in rows)


@pytest.fixture
def site(library):
    with Server({"/wide.png": png(3000, 600)}) as site:
        site.pages["/feed"] = rss(
            item("Photo", link=site.url("/1"), body='<img alt="A barn" src="/wide.png">')
        )
        subscribing.subscribe(library, site.url("/feed"))
        yield site


def test_a_picture_loads_in_the_background_and_fits_the_pane(site, open_window):
    driver = open_window(background=False)
    driver.press("J")
    view = driver.reader.detail.article
    assert 500 < wait_for(lambda: red_width(view)) < view.width()
    driver.window.resize(900, 720)
    wait_for(lambda: red_width(view) < view.width() - 40 < 500)
    assert view.horizontalScrollBar().maximum() == 0


def test_pictures_can_be_turned_off(site, library, open_window):
    library.change_settings(images=False)
    driver = open_window(background=False)
    driver.press("J")
    assert "[A barn]" in driver.reader.detail.article.toPlainText()
    assert not [job for job in driver.window.desk.jobs.running.values() if job.key.startswith("picture")]


def test_no_local_file_is_shown_even_if_the_cleaner_let_it_through(library, open_window, tmp_path):
    (secret := tmp_path / "secret.png").write_bytes(png(300, 300))
    library.store.items.add([Item("Peek", html=f'<img src="{secret.as_uri()}"><img src="{secret}">')])
    driver = open_window(background=False)
    driver.press("J")
    view = driver.reader.detail.article
    assert red_width(view) == 0
    assert (
        view.document().resource(QTextDocument.ResourceType.ImageResource, QUrl(secret.as_uri())).height()
        == 1
    )


def test_a_note_shows_its_attachment_and_its_markup_as_text(library, open_window):
    id = notes.create(library, "Plan")
    notes.save(
        library,
        id,
        "Plan",
        f"<b>not bold</b> **bold**\n\n{notes.attach(library, id, 'a b.png', png(200, 90))}",
    )
    driver = open_window(background=False)
    driver.press("J", "Ctrl+E")
    view = driver.reader.detail.article
    assert wait_for(lambda: red_width(view)) == 200
    assert "<b>not bold</b> bold" in view.toPlainText()


def test_only_real_pictures_are_decoded(qapp):

    assert decoded(png(4, 4), 2).width() == 2
    assert decoded(b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>', 100).isNull()
    assert decoded(b"", 100).isNull()


def test_a_feeds_words_stay_text_in_the_header():
    markup = '<img src="x">'
    enclosure = Enclosure(f'https://example.org/">{markup}', "audio/mpeg")
    page = document.page(
        Item(markup, markup, author=markup, feed_title=markup, enclosures=(enclosure,)), True
    )
    assert "<img" not in page
    assert "Play audio" in page


def test_nested_quotations_make_one_box():
    assert document.prepared("<blockquote>" * 20 + "x" + "</blockquote>" * 20, True).count("<table") == 1
