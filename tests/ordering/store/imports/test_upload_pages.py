import datetime as dt
import io
import json
import re
import zipfile

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from ordering.jobs import worker
from ordering.jobs.attachments import MOST_UPLOAD_BYTES
from ordering.models import Attachment, Collection, Document, DocumentSet, Job, Summary
from ordering.store.imports import tidy
from ordering.store.imports.undoing import start_undo
from tests.factories import make_summary
from tests.pages import main_form
from tests.uploads import SENTENCES, confirm, decide, lines, news, sent, submit, upload

AMBIGUOUS = "set,document,date,text\nflood,a,01/02/2024,The river rose.\n"
FOLDER = {"news/flood/2024-03-02.txt": "The river rose.", "news/φωτιά/2024-04-01.txt": "Η φωτιά έσβησε."}


def bundled(files):
    listing = [[name, len(text.encode())] for name, text in files.items()]
    return {
        "bundle": sent("bundle", "".join(files.values())),
        "listing": sent("listing", json.dumps(listing)),
    }


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return {"uploads": sent("news.zip", content.getvalue())}


def test_a_newcomer_gets_from_the_home_page_to_a_collection(owner_client, owner):
    page = submit(owner_client, "/", language="fr", uploads=sent("presse.jsonl", lines(news())))

    preview = page.context["preview"]
    assert (preview.sets, preview.documents, preview.dated, preview.first) == (1, 2, 1, "2024-03-02")
    assert preview.undated_examples == [{"set": "flood", "document": "b"}]
    assert not DocumentSet.including_hidden.exists()

    page = decide(owner_client)

    assert "Imported 1 set, 2 documents and 1 summary." in page.text
    assert owner.collections.values_list("name", "language").get() == ("presse", "fr")


def test_a_name_alone_makes_an_empty_collection_and_nothing_makes_none(owner_client):
    assert "Choose files or a folder" in submit(owner_client, "/", language="en").text
    assert not Collection.objects.exists()
    assert "no document sets here yet" in submit(owner_client, "/", language="en", name="Later").text


def test_a_new_collection_never_gets_the_name_of_another(owner_client):
    assert "already have" not in submit(owner_client, "/", language="en", name="News").text
    assert "so this one is “News-2”" in submit(owner_client, "/", language="en", name="News").text
    assert sorted(Collection.objects.values_list("name", flat=True)) == ["News", "News-2"]


@pytest.mark.parametrize("pack", [bundled, zipped])
def test_a_folder_keeps_its_structure(owner_client, collection, pack):
    upload(owner_client, collection, **pack({**FOLDER, "news/.DS_Store": "x"}))
    decide(owner_client)

    assert set(Document.objects.values_list("document_set__key", "date", "text")) == {
        ("flood", dt.date(2024, 3, 2), "The river rose."),
        ("φωτιά", dt.date(2024, 4, 1), "Η φωτιά έσβησε."),
    }


def test_several_files_make_one_import(owner_client, collection):
    upload(owner_client, collection, uploads=[sent(f"{key}.jsonl", lines(news(key))) for key in "ab"])

    assert "Imported 2 sets" in decide(owner_client).text


def test_pasted_text(owner_client, collection):
    articles = "2 March 2024\nThe river rose.\n---\n4 March 2024\nThe water fell."
    upload(owner_client, collection, set_id="a/b", documents=articles, summary="One rose.\nOne fell.")
    decide(owner_client)

    assert sorted(collection.sets.get(key="a/b").documents.values_list("date__day", flat=True)) == [2, 4]
    assert Summary.objects.get().texts == ["One rose.", "One fell."]


@pytest.mark.parametrize(("order", "date"), [("dmy", dt.date(2024, 2, 1)), ("mdy", dt.date(2024, 1, 2))])
@pytest.mark.parametrize("is_pasted", [False, True])
def test_the_user_settles_an_ambiguous_date(owner_client, collection, order, date, is_pasted):
    given = {"documents": "01/02/2024\nIt rose."} if is_pasted else {"uploads": sent("a.csv", AMBIGUOUS)}
    assert "How are the dates written?" in upload(owner_client, collection, **given).text
    decide(owner_client)
    assert not Document.objects.exists()

    decide(owner_client, date_order=order)
    decide(owner_client)

    assert Document.objects.get().date == date


def test_the_preview_lists_every_problem_and_cannot_be_accepted(owner_client, collection):
    page = upload(owner_client, collection, uploads=sent("<b>.jsonl", f"{{oops\n{lines(news())}[1\n"))

    assert "&lt;b&gt;.jsonl, line 1" in page.text
    assert "&lt;b&gt;.jsonl, line 3" in page.text
    decide(owner_client)
    assert not DocumentSet.including_hidden.exists()


def test_the_preview_stops_at_a_hundred_problems(owner_client, collection):
    page = upload(owner_client, collection, uploads=sent("a.jsonl", lines(news()) + "{oops\n" * 500))

    assert len(page.context["preview"].problems) == 101


def test_the_preview_says_what_becomes_of_each_set(owner_client, collection):
    upload(
        owner_client, collection, uploads=sent("a.jsonl", lines(*(news(key, title="Flood") for key in "abc")))
    )
    decide(owner_client)
    more = [{"id": "B", "sentences": ["One.", "Two."]}]
    again = lines(news("a"), news("b", title="Other"), news("c", summaries=more), news("d"))

    preview = upload(owner_client, collection, uploads=sent("b.jsonl", again)).context["preview"]

    assert [row["fate"] for row in preview.rows] == ["Already here", "Conflict", "New summaries", "New"]
    assert not preview.can_be_imported


def test_a_second_click_imports_nothing_more(owner_client, collection):
    upload(owner_client, collection, uploads=sent("a.jsonl", lines(news())))
    owner_client.post(reverse("import_decide", args=[Job.objects.get().id]))

    assert "Imported 1 set" in decide(owner_client).text
    assert "Imported 1 set" in decide(owner_client, discard="").text


def test_a_preview_waits_on_the_collection_page_until_it_is_discarded(owner_client, collection):
    home = reverse("collection", args=[collection.id])
    upload(owner_client, collection, uploads=sent("a.jsonl", lines(news())))
    assert "waits for your" in owner_client.get(home).text

    decide(owner_client, discard="")

    assert "waits for your" not in owner_client.get(home).text
    assert not Attachment.objects.exists()


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"../outside.txt": "x"}, "cannot be used as the name"),
        ({"/outside.txt": "x"}, "cannot be used as the name"),
        ({"n" * 300: "x"}, "cannot be used as the name"),
        ({"a": "x", "a/b.txt": "y"}, "Two files"),
    ],
)
def test_unusable_names_are_refused_before_anything_is_stored(owner_client, files, message):
    assert message in submit(owner_client, "/", language="en", **bundled(files)).text
    assert not Collection.objects.exists()


@pytest.mark.parametrize("listing", ["", "{", "7", '[["a.txt", 99]]', '[["a.txt", null]]', '[["a", 1e999]]'])
def test_a_damaged_listing_is_refused(owner_client, collection, listing):
    page = upload(owner_client, collection, bundle=sent("bundle", "x"), listing=sent("listing", listing))

    assert "errorlist" in page.text
    assert not Job.objects.exists()


def test_too_large_an_upload_is_refused_unread(owner_client, collection):
    length = str(MOST_UPLOAD_BYTES + 1)

    response = owner_client.post(reverse("upload", args=[collection.id]), CONTENT_LENGTH=length)

    assert response.status_code == 413


def test_uploads_still_need_the_csrf_token(owner):
    client = Client(enforce_csrf_checks=True)
    client.force_login(owner)

    assert client.post("/", {"name": "Forged", "language": "en"}).status_code == 403


def test_a_refused_upload_leaves_no_collection_or_banner_and_shows_as_failed(owner_client, collection):
    submit(owner_client, "/", language="en", uploads=sent("broken.jsonl", "{oops\n"))
    upload(owner_client, collection, uploads=sent("broken.jsonl", "{oops\n"))

    assert "broken" not in owner_client.get("/").text
    assert "broken" not in owner_client.get(reverse("collection", args=[collection.id])).text
    assert list(Job.objects.values_list("state", flat=True)) == ["failed", "failed"]

    long_ago = timezone.now() - dt.timedelta(days=2)
    Job.objects.update(finished=long_ago)
    Collection.objects.update(created=long_ago)
    tidy()
    assert list(Collection.objects.all()) == [collection]


def test_the_home_page_leads_back_to_a_preview_that_waits(owner_client):
    submit(owner_client, "/", language="en", uploads=sent("presse.jsonl", lines(news())))

    assert reverse("import", args=[Job.objects.get().id]) in owner_client.get("/").text


def test_refused_pasted_text_comes_back_to_be_edited(owner_client):
    typed = {"name": "Mine", "language": "fr", "set_id": "crue", "summary": "Un.\n" * 300}
    assert "too many" in submit(owner_client, "/", **typed).text

    form = decide(owner_client, discard="").context["form"]

    assert {name: form[name].value() for name in typed} == typed | {"summary": typed["summary"].strip()}


UNUSUAL = "key,lang,story,gist\nk1,en,The river rose fast. People left the town.,A river rose. People left.\n"


def test_the_preview_proposes_a_mapping_and_the_import_keeps_it(owner_client, collection):
    page = upload(owner_client, collection, uploads=sent("a.csv", UNUSUAL))

    assert page.context["preview"].mapping == {"documents": ["story"], "references": ["gist"]}
    assert "The preview has read it that way" in page.text
    assert "<li>People left.</li>" in page.text
    assert "--map" not in page.text
    decide(owner_client)
    assert Summary.objects.get().reference


def test_the_mapping_can_be_changed_and_changed_back(owner_client, collection):
    upload(owner_client, collection, uploads=sent("a.csv", UNUSUAL))
    decide(owner_client, remap="", **{"column:lang": "set", "column:gist": "ignore"})
    page = decide(owner_client, remap="", **{"column:key": "set", "column:gist": "summaries"})

    assert "Not used (column of a.csv): “lang”." in page.text
    decide(owner_client)
    assert Summary.objects.values_list("document_set__key", "reference").get() == ("k1", False)


def test_a_changed_mapping_is_previewed_before_it_is_imported(owner_client, collection):
    upload(owner_client, collection, uploads=sent("a.csv", UNUSUAL))
    page = decide(owner_client, **{"column:key": "set", "column:lang": "ignore"})

    assert page.context["preview"].rows[0]["id"] == "k1"
    assert not DocumentSet.including_hidden.exists()
    assert "Imported 1 set" in decide(owner_client, **{"column:key": "set", "column:lang": "ignore"}).text


def test_with_no_proposal_the_page_asks_for_the_mapping(owner_client, collection):
    page = upload(owner_client, collection, uploads=sent("a.csv", "key,line\nk1,Rain\n"))

    assert "no column is known to hold" in page.text
    assert "--map" not in page.text
    assert ">Import</button>" not in page.text
    decide(owner_client, remap="", **{"column:line": "text"})
    assert "Imported 1 set and 1 document" in decide(owner_client).text


def test_subfolders_are_mapped_as_columns_are(owner_client, collection):
    parts = {"originals/a.txt": "It rained.", "gold/x.txt": "Rain fell.", "notes/a.txt": "Check this."}
    files = {f"c/{key}/{name}": text for key in ("flood", "fire") for name, text in parts.items()}
    page = upload(owner_client, collection, **bundled(files))

    assert "Not used (subfolder of c): “notes”." in page.text
    decide(owner_client, remap="", **{"subfolder:notes": "summaries"})
    assert "Imported 2 sets, 2 documents and 4 summaries" in decide(owner_client).text


def test_systems_texts_sent_as_documents_are_previewed_as_texts_with_one_press(owner_client):
    rows = [{"set": "ferry", "system": name, "text": "A ferry ran aground."} for name in ("mine", "base")]
    page = submit(owner_client, "/", language="en", uploads=sent("texts.jsonl", lines(*rows)))
    assert "may hold their texts" in page.text
    assert re.findall('<button[^>]*class="primary">([^<]*)', page.text) == ["Read it as systems' texts"]

    decide(owner_client, other_kind="texts")
    confirm(owner_client)

    collection = Collection.objects.get(provisional=False)
    assert sorted(collection.systems.values_list("name", flat=True)) == ["base", "mine"]
    assert not Document.objects.exists()


def test_a_table_that_names_systems_can_still_be_imported_as_documents(owner_client):
    table = sent("a.csv", "set,system,text\nferry,wire,A ferry ran aground on Monday.\n")
    assert ">Import as documents<" in submit(owner_client, "/", language="en", uploads=table).text
    decide(owner_client)
    assert Document.objects.count() == 1


def test_grades_sent_as_documents_are_previewed_as_grades_with_one_press(owner_client):
    table = sent("grades.csv", "set,system,judge,grade\nferry,mine,ann,3\nferry,base,ann,4\n")
    assert "may hold grades" in submit(owner_client, "/", language="en", uploads=table).text

    decide(owner_client, other_kind="grades")
    page = decide(owner_client, other_kind="grades")  # from the page that the Back button shows
    assert main_form(page).buttons[0] == {"remap": ""}, "Enter in a field must not discard the files"
    submit(owner_client, page.request["PATH_INFO"], **main_form(page).values)

    assert Collection.objects.get(provisional=False).studies.get().name == "grades"


def test_each_file_keeps_its_own_roles(owner_client, collection):
    tables = {
        "a.csv": "Sak,Tekst\npass,Snow shut the pass on Monday.\n",
        "b.csv": "Tekst,Sak\nroad,The thaw came at last on Friday.\n",
        "c.csv": "Merknad\nThese were gathered in the spring.\n",
    }
    upload(owner_client, collection, uploads=[sent(name, text) for name, text in tables.items()])
    first = {"column:a.csv:Sak": "set", "column:a.csv:Tekst": "text"}
    page = decide(owner_client, remap="", **first)
    assert "Not used (columns of b.csv): “Tekst”, “Sak”." in page.text

    decide(owner_client, remap="", **{"column:b.csv:Tekst": "set", "column:b.csv:Sak": "text"})

    assert "Imported 2 sets and 2 documents" in decide(owner_client).text
    assert sorted(collection.sets.values_list("key", flat=True)) == ["pass", "road"]


def test_the_mapping_can_be_changed_after_too_many_problems(owner_client, collection):
    page = upload(owner_client, collection, uploads=sent("a.csv", "text,date\n" + "It rained.,soon\n" * 200))
    assert 'name="column:date"' in page.text

    decide(owner_client, remap="", **{"column:date": "ignore"})

    assert "Imported 1 set and 200 documents" in decide(owner_client).text


def test_files_can_be_given_roles_where_no_column_was_met(owner_client, collection):
    files = {"c/dam/a.txt": "The dam broke.", "c/dam/gold-1.txt": "A dam broke. Help came."}
    assert "Name other subfolders or files" in upload(owner_client, collection, **bundled(files)).text

    page = decide(owner_client, remap="", references="glod-*").text
    assert "there is no" in page
    assert 'value="glod-*"' in page

    assert "Read gold-1.txt as" in decide(owner_client, remap="", references="gold-*").text
    assert "Imported 1 set, 1 document and 1 summary" in decide(owner_client).text


@pytest.mark.parametrize(
    ("table", "kind"),
    [
        ("Article,Model,Generated\nart1,Ours,The town was flooded on Monday.", "systems' texts"),
        (",Article,Model,ROUGE-L,TER\n0,art1,Ours,0.35,45\n1,art1,BART,0.34,50", "scores"),
    ],
)
def test_a_column_of_ids_called_article_holds_no_documents(owner_client, table, kind):
    page = submit(owner_client, "/", language="en", uploads=sent("a.csv", table))
    assert f'class="primary">Read it as {kind}<' in page.text
    assert ">Import<" not in page.text


def test_an_mqm_file_is_offered_as_grades_and_its_segments_as_sets(owner_client):
    rows = [f"{system},talk,{n},ann,Es regnet.,Style,Minor" for system in "xy" for n in range(8)]
    table = "\n".join(["system,doc,seg_id,rater,target,category,severity", *rows])
    page = submit(owner_client, "/", language="en", uploads=sent("mqm.csv", table)).text
    assert page.index("Read it as grades") < page.index("Change how it is read") < page.index("has no prose")

    page = decide(owner_client, other_kind="grades").text
    assert "Use the segments as sets" in page
    assert "as with --set" not in page
    url = reverse("job_again", args=[Job.objects.latest("id").id])
    page = submit(owner_client, url, choice="--set seg_id")
    assert "8 sets" in page.text
    form, url = main_form(page), page.request["PATH_INFO"]
    assert "8 sets" in submit(owner_client, url, **form.values, remap="").text
    assert "1 set," in submit(owner_client, url, **form.values | {"column:doc": "set"}).text


@pytest.mark.parametrize("page", ["upload_orderings", "upload_references", "upload_texts"])
def test_a_taken_name_is_changed_without_another_upload(owner_client, collection, page):
    make_summary(collection, texts=SENTENCES)
    for order in ([0, 1, 2], [2, 1, 0], [1, 0, 2]):
        made = {"text": f"Text {order}."} if page == "upload_texts" else {"order": order, "shuffle": "none"}
        rows = [{"set": "flood", "system": name, **made} for name in ("mine", "yours")]
        shown = upload(owner_client, collection, page, uploads=sent("rows.jsonl", lines(*rows)))
        shown = confirm(owner_client) if page == "upload_texts" else shown
        while offered := re.search(r'name="choice" value="(.+?)">Import it as', shown.text):
            again = reverse("job_again", args=[Job.objects.latest("id").id])
            shown = submit(owner_client, again, choice=offered[1])

    assert "by mine-3 and yours-3." in shown.text
    assert not Job.objects.exclude(state="done").exists()


@pytest.mark.parametrize("fate", ["undone", "emptied"])
def test_an_import_that_left_nothing_is_not_shown_as_a_success(owner_client, collection, fate):
    upload(owner_client, collection, uploads=sent("news.jsonl", lines(news())))
    assert "notice success" in decide(owner_client).text
    job = Job.objects.get()
    if fate == "undone":
        start_undo(job)
        worker.drain()
    else:
        collection.sets.all().delete()

    shown = owner_client.get(reverse("job", args=[job.id]), follow=True).text
    assert "notice success" not in shown
    assert ("This was undone" if fate == "undone" else "holds nothing from this import") in shown


def test_no_other_name_is_offered_for_a_file_that_clashes_with_itself(owner_client, collection):
    rows = [{"set": "flood", "system": "mine", "text": text} for text in ("One.", "Two.")]
    upload(owner_client, collection, "upload_texts", uploads=sent("rows.jsonl", lines(*rows)))
    shown = confirm(owner_client).text
    assert ("already has another text" in shown, "Import it as" in shown) == (True, False)
