"""Saves in the browser's storage."""

import pytest

from tests.web.kit import pass_frames

KEY = "reactor/Probe%20%3Cb%3E%26amp%3B%20%22co%22%3C%2Fb%3E/notes.json"


def test_a_save_outlasts_its_tab_and_a_full_storage_is_reported(browse):
    tab = browse("probe/").start()
    tab.frame.evaluate("localStorage.setItem('reactor/Another/notes.json', '1 {}')")
    tab.python("scene.write('première')")
    tab.frame.evaluate(
        "for (let n = 2 ** 23; n >= 1; n /= 2) try { localStorage.setItem(n, 'x'.repeat(n)) } catch {}"  # fills it
    )
    tab.python("scene.write('a text that no longer fits' * 9)")
    tab.until("scene.failures")
    assert tab.python("scene.failures") == ['the save "notes" cannot be written (No space left on device)']
    assert "not saved, because the browser's storage for this site is full" in tab.page.inner_text("#notice")
    assert "première" in tab.frame.evaluate("key => localStorage.getItem(key)", KEY)
    tab.frame.evaluate("for (let n = 2 ** 23; n >= 1; n /= 2) localStorage.removeItem(n)")
    tab.python("scene.write('deuxième')")
    tab.page.close()

    tab = browse("probe/", beside=tab)
    assert tab.python("scene.save.data.text, [each.name for each in game.saves.list()]") == ["deuxième", ["notes"]]
    tab.python("game.saves.delete('notes')")
    assert tab.frame.evaluate("Object.keys(localStorage)") == ["reactor/Another/notes.json"]


@pytest.mark.slow
def test_a_game_can_save_as_its_page_goes_and_another_tab_finds_that(browse):
    tab = browse("probe/").start()
    other = browse("probe/", beside=tab)
    tab.page.keyboard.press("KeyL")
    pass_frames(tab)
    tab.page.goto("about:blank")
    other.until("scene.save.reload() or scene.save.data.text == 'asked, and cleaned up'")


@pytest.mark.slow
def test_refused_storage_is_reported_to_the_game_and_the_player(browse):
    refusal = "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('', 'SecurityError') }})"
    tab = browse("probe/", script=refusal).start()
    tab.python("scene.write('lost')")
    tab.until("scene.failures")
    assert tab.python("scene.failures") == ['the save "notes" cannot be written (Read-only file system)']
    assert "not saved, because the browser lets this page store nothing" in tab.page.inner_text("#notice")
