"""A browser that worked offline under format 1 comes back to today's pages."""

import json

from playwright.sync_api import expect

from tests.format1.stored import PEOPLE, STUDIES, stored
from tests.servers import wait_for


def test_waiting_answers_are_delivered_and_a_draft_is_shown(tmp_path, open_page):
    site = stored.data_folder(tmp_path)
    with site.serve("--workers", "0"):
        owner, pages = stored.signed_in(site), []
        for story in ("Open/offline judge", "Open/offline annotator"):
            pages.append(open_page(storage_state=stored.browser_state(site, story)))
            pages[-1].goto(site.url + PEOPLE[story]["link"])

        def delivered():
            rows = json.loads(owner.get(f"/studies/{STUDIES['Open']}/report/raw/answers.json"))
            found = {row["participant"]: row for row in rows if row["participant"] in ("P009", "P010")}
            return len(found) == 2 and found

        rows = wait_for(delivered, "both answers")
        assert [rows["P009"][key] for key in ("grade", "q1", "q2", "q3", "q4", "q5")] == [3, 5, 4, 4, 2, 3]
        assert rows["P010"]["order"] == [rows["P010"]["shown"][place] for place in (2, 0, 1, 3, 4, 5, 6, 7)]
        chosen = pages[0].locator("[data-task] input:checked")
        expect(chosen).to_have_count(2)
        assert [button.input_value() for button in chosen.all()] == ["2", "5"]
