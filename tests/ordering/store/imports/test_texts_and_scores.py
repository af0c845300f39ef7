import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from ordering.models import DocumentSet, Score, Summary, System, SystemText
from tests.factories import make_summary, make_system
from tests.uploads import confirm, lines, news, sent, upload

TEXT = "The river rose. People left.\n\nThen it fell."


@pytest.fixture
def run(collection, tmp_path, capsys):
    def run(kind, content, *options, name="mine.jsonl"):
        (tmp_path / name).write_text(content)
        call_command("import", str(tmp_path / name), "--collection", "News", "--kind", kind, *options)
        return capsys.readouterr().out

    return run


def text(key="flood", **fields):
    return {"set": key, "text": TEXT, **fields}


@pytest.mark.parametrize(
    ("name", "content"), [("mine.jsonl", lines(text())), ("a.csv", f'Set;Model;Output\nflood;mine;"{TEXT}"')]
)
def test_a_text_keeps_its_paragraphs_and_is_split(run, collection, name, content):
    make_summary(collection)

    assert "Imported 1 text by mine." in run("texts", content, name=name)
    assert "Nothing was new. Skipped 1 text" in run("texts", content, name=name)

    stored = SystemText.objects.get(summary_key="", system__name="mine", document_set__key="flood")
    assert (stored.text, stored.sentences) == (TEXT, ["The river rose.", "People left.", "Then it fell."])


@pytest.mark.parametrize(
    ("kind", "name", "content"),
    [
        ("texts", "output.txt", "It rose by {} feet.\n"),
        ("texts", "output.csv", "set,text\nflood,It rose by {} feet.\n"),
        ("scores", "scores.csv", "set,BLEU\nflood,0.{}\n"),
    ],
)
def test_a_folder_for_each_system_names_the_systems(collection, tmp_path, kind, name, content):
    for number, system in enumerate(["base", "mine"], 1):
        (folder := tmp_path / "runs" / system).mkdir(parents=True)
        (folder / name).write_text(content.format(number))

    call_command("import", str(tmp_path / "runs"), "--collection", "News", "--kind", kind)

    assert sorted(System.objects.values_list("name", flat=True)) == ["base", "mine"]


def test_an_output_beside_its_input_and_the_gold_summary_is_the_text(run):
    told = run("texts", lines(text(summary="The river rose and then it fell.", prediction="It rose.")))

    assert "Not used in mine.jsonl: “text”, “summary”." in told
    assert SystemText.objects.values_list("text", "summary_key").get() == ("It rose.", "")


def test_a_set_that_is_lacking_is_made_and_can_get_its_documents_later(run, collection):
    told = run("texts", lines(text(summary="short", reference="It rose.")))

    assert "Made, with no documents, 1 set that the collection lacked: flood." in told
    assert "Not used in mine.jsonl: “reference”." in told
    assert (SystemText.objects.get().summary_key, Summary.objects.count()) == ("short", 0)
    assert "Imported 2 documents, 1 summary and 1 title." in run("sets", lines(news(title="Flood")))
    assert DocumentSet.objects.get().documents.count() == 2


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([text(), text(text="Other.")], "line 2: mine already has another text for set flood"),
        ([text("fire", text=" ")], "line 1: this text is empty, and so is every other"),
        ([{"set": "flood", "summary": "It rose."}], "no column is the “text”"),
        ([text(summary="The river rose and then it fell.")], "Call the system's text “output”"),
        ([text(), text("Flood")], "Spell them alike"),
        ([text(system="orders")], "a system that has orderings"),
        ([text(text="It rose. " * 201)], "The limit is 200"),
    ],
)
def test_a_bad_text_imports_nothing(run, collection, rows, message):
    make_system(collection, "orders", [make_summary(collection, "storm")])

    with pytest.raises(CommandError, match=message):
        run("texts", lines(*rows))

    assert [model.including_hidden.count() for model in (SystemText, System, DocumentSet)] == [0, 1, 1]


def test_the_page_previews_before_it_makes_sets_and_then_shows_the_texts(owner_client, collection):
    page = upload(
        owner_client, collection, "upload_texts", uploads=sent("a.jsonl", lines(text())), name="<b>"
    )
    assert "The river rose." in page.text
    assert not DocumentSet.including_hidden.exists()

    page = confirm(owner_client)

    assert "Imported 1 text by &lt;b&gt;." in page.text
    assert "Order metrics do not apply" in page.text
    for name, row in [("set", DocumentSet.objects.get()), ("system", System.objects.get())]:
        assert "The river rose. People left." in owner_client.get(reverse(name, args=[row.id])).text


def scores():
    return set(Score.objects.values_list("summary_key", "metric", "value"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", ",set,summary,system,chrF,chrF++,BLEU\n0,flood,A,mine,0.5,-1e-2,NA"),
        ("a.csv", "set;summary;system;chrF;chrF++\nflood;A;mine;0,5;-0,01"),
        ("mine.csv", "set,summary,metric,value\nflood,A,chrF,.5\nflood,A,chrF++,-.01"),
        ("mine.jsonl", lines({"set": "flood", "summary": "A", "chrF": 0.5, "chrF++": -0.01, "BLEU": None})),
    ],
)
def test_scores_keep_their_metrics_names(run, collection, name, content):
    make_system(collection, "mine", [make_summary(collection)])

    assert "Imported 2 scores of chrF and chrF++." in run("scores", content, name=name)
    assert scores() == {("A", "chrF", 0.5), ("A", "chrF++", -0.01)}


def test_the_page_says_which_scores_and_columns_it_leaves_out(owner_client, collection):
    make_system(collection, "mine", [make_summary(collection)])
    table = "set,system,R1,note\nflood,mine,1,fine\nflood,other,2,\nfire,mine,3,"

    page = upload(owner_client, collection, "upload_scores", uploads=sent("a.csv", table)).text
    assert "1 set that the collection lacks, and that the import would make with no documents: fire" in page
    page = confirm(owner_client).text

    assert "fits 2 scores, such as that of other for set flood. They are kept" in page
    assert "Not used in a.csv: “note”." in page
    assert scores() == {("", "R1", value) for value in (1, 2, 3)}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("flood,1\nfire,high", "line 3: “R1” must be a number"),
        ("flood,1e999", "must be a number"),
        ('flood,1.5\nfire,"1,234"', "could be 1234 or 1.234"),
        ("flood,1\nflood,2", "line 3: mine already has another R1"),
        ("flood,high", "no column holds numbers"),
    ],
)
def test_bad_scores_import_nothing(run, collection, rows, message):
    make_system(collection, "mine", [make_summary(collection)])

    with pytest.raises(CommandError, match=message):
        run("scores", f"set,R1\n{rows}", name="mine.csv")

    assert not Score.including_hidden.exists()


def test_the_page_says_on_which_metrics_lower_is_better(owner_client, collection):
    def send(**told):
        table = sent("a.csv", "set,system,TER,BLEU\nflood,mine,0.3,0.4")
        upload(owner_client, collection, "upload_scores", uploads=table)
        return confirm(owner_client, **told).text

    send(lower=["TER"])
    assert dict(Score.objects.values_list("metric", "better")) == {"TER": "lower", "BLEU": ""}
    assert "BLEU was imported before without saying that lower is better" in send(lower=["TER", "BLEU"])


def test_a_file_for_each_system_may_have_a_text_on_each_line(collection, tmp_path):
    for name in ("mine", "base"):
        (tmp_path / f"{name}.txt").write_text(f"It rose, said {name}.\nIt fell, said {name}.\n")
    call_command("import", tmp_path, "--kind=texts", f"--collection={collection.id}")
    stored = SystemText.objects.filter(system__name="base").values_list("document_set__key", "text")
    assert dict(stored) == {"1": "It rose, said base.", "2": "It fell, said base."}

    (tmp_path / "short.txt").write_text("It rose.\n")
    with pytest.raises(CommandError, match="every file needs a line for every set"):
        call_command("import", tmp_path, "--kind=texts", f"--collection={collection.id}")


def test_texts_and_scores_take_a_mapping(collection, tmp_path):
    (path := tmp_path / "a.csv").write_text("prompt,name,result,R1,year\nflood,mine,It rose.,0.4,2024\n")
    for kind, role in (("texts", "text=result"), ("scores", "metrics=R1")):
        roles = ("--map=set=prompt", "--map=system=name", f"--map={role}")
        call_command("import", path, f"--kind={kind}", f"--collection={collection.id}", *roles)
    assert (SystemText.objects.get().text, scores()) == ("It rose.", {("", "R1", 0.4)})


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("set;system;R1;perplexity\nflood;mine;0,4;1.250", "“1.250” could be 1250 or 1.250"),
        ("set,system,R1\nflood,mine,0.4\nTotal,,0.4", "line 3: “system” is empty"),
    ],
)
def test_a_spreadsheets_thousands_and_totals_are_not_misread(run, table, message):
    with pytest.raises(CommandError, match=message):
        run("scores", table, name="a.csv")


@pytest.mark.parametrize("other", ["seed", "nWords", "doc_id", "length", "output_tokens"])
def test_holding_numbers_does_not_make_a_seed_a_metric(run, collection, other):
    table = f"set,system,{other},ours,note\nflood,mine,7,0.4,fine"
    with pytest.raises(CommandError, match=f"--map ignore={other}$"):
        run("scores", table, name="a.csv")
    assert "Imported 1 score of ours" in run("scores", table, "--map", f"ignore={other}", name="a.csv")
    assert f"1 score of {other}" in run("scores", table, "--map", f"metrics={other}", name="a.csv")


WIDE = "Article,Source,BART,Ours\nflood,It rained all day and all night.,It rose.,It fell.\nfire,,,It burned."


def test_each_system_may_have_a_column_of_texts(run):
    with pytest.raises(CommandError, match="give those columns the role “systems”"):
        run("texts", WIDE, name="a.csv")
    with pytest.raises(CommandError, match="give those columns the role “systems”"):
        run("texts", WIDE, "--set=Article", "--map=text=BART,Ours", name="a.csv")
    run("texts", WIDE, "--set=Article", "--map=systems=BART,Ours", name="a.csv")
    texts = sorted(SystemText.objects.values_list("system__name", "text"))
    assert texts == [("BART", ""), ("BART", "It rose."), ("Ours", "It burned."), ("Ours", "It fell.")]
    said = run("texts", WIDE, "--set=Article", "--map=text=Ours", name="a.csv")
    assert "The system is called “a”, after its file." in said


def test_the_preview_takes_a_column_for_each_system(owner_client, collection):
    upload(owner_client, collection, "upload_texts", uploads=sent("a.csv", WIDE))
    confirm(owner_client, **{"column:Article": "set", "column:BART": "systems", "column:Ours": "systems"})
    confirm(owner_client)
    assert sorted(System.objects.values_list("name", flat=True)) == ["BART", "Ours"]


def test_the_only_column_of_numbers_is_never_proposed_to_be_ignored(run):
    table = "set,system,length\nflood,mine,980\n"
    with pytest.raises(CommandError, match=r"add: --map metrics=length$"):
        run("scores", table, name="a.csv")

    assert "Imported 1 score of length" in run("scores", table, "--map", "metrics=length", name="a.csv")


def test_a_ticked_metric_stays_ticked_over_a_reading_that_fails(owner_client, collection):
    upload(owner_client, collection, "upload_scores", uploads=sent("a.csv", "set,x,TER\nflood,a,9\n"))
    failed = confirm(owner_client, lower=["TER"], **{"column:x": "metrics"})
    assert failed.context["preview"].problems

    page = confirm(owner_client, **{"column:x": "system"})

    assert page.context["mapping_form"]["lower"].value() == ["TER"]


UNLIKE = {"a.csv": "id,out\nflood,It rose.\n", "b.csv": "nr,id,res\nflood,77,It fell.\n"}


def written():
    return set(SystemText.objects.values_list("document_set__key", "system__name", "text"))


def test_in_the_preview_files_with_unlike_headers_keep_their_own_roles(owner_client, collection):
    upload(owner_client, collection, "upload_texts", uploads=[sent(*each) for each in UNLIKE.items()])
    roles = {"a.csv:id": "set", "a.csv:out": "text", "b.csv:nr": "set", "b.csv:res": "text"}

    confirm(owner_client, **{f"column:{name}": role for name, role in roles.items()})
    confirm(owner_client)

    assert written() == {("flood", "a", "It rose."), ("flood", "b", "It fell.")}


def test_files_with_one_header_are_mapped_once(owner_client, collection):
    files = [sent(name, UNLIKE["a.csv"]) for name in UNLIKE]
    upload(owner_client, collection, "upload_texts", uploads=files)

    confirm(owner_client, **{"column:id": "set", "column:out": "text"})
    confirm(owner_client)

    assert written() == {("flood", "a", "It rose."), ("flood", "b", "It rose.")}


def test_a_mapping_of_texts_can_speak_of_one_file(collection, tmp_path):
    (folder := tmp_path / "runs").mkdir()
    for name, content in UNLIKE.items():
        (folder / name).write_text(content)
    options = ["--kind", "texts", "--map", "set=a.csv:id,b.csv:nr", "--map", "text=out,res"]

    call_command("import", str(folder), "--collection", "News", *options)

    assert written() == {("flood", "a", "It rose."), ("flood", "b", "It fell.")}
