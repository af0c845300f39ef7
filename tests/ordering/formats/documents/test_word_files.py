import io
import zipfile

import pytest

from ordering.formats import read_sets

OFFICE = "http://schemas.openxmlformats.org"


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def word_package(body, main="word/document.xml"):
    kind = f"{OFFICE}/officeDocument/2006/relationships/officeDocument"
    link = f'<Relationship Id="r1" Type="{kind}" Target="{main}"/>'
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as package:
        package.writestr(
            "_rels/.rels",
            f'<Relationships xmlns="{OFFICE}/package/2006/relationships">{link}</Relationships>',
        )
        package.writestr(
            main,
            f'<w:document xmlns:w="{OFFICE}/wordprocessingml/2006/main"><w:body>{body}</w:body></w:document>',
        )
    return content.getvalue()


@pytest.mark.parametrize("main", ["word/document.xml", "word/document2.xml"])
def test_a_word_file_reads_as_it_shows_with_its_changes_accepted(write, main):
    moved = run("The mill shut.")
    body = (
        f"<w:p><w:moveFrom>{moved}</w:moveFrom>{run('Snow fell. ')}<w:moveTo>{moved}</w:moveTo></w:p>"
        f"<w:p>{run('It thawed ')}<w:sdt><w:sdtContent>{run('in May')}</w:sdtContent></w:sdt>"
        f"<w:del><w:r><w:delText>Cut</w:delText></w:r></w:del>{run('Secret', '<w:vanish/><w:b/>')}"
        f"<w:r><w:br/></w:r><w:hyperlink><w:ins>"
        f"<w:smartTag>{run('in Oslo.')}</w:smartTag></w:ins></w:hyperlink></w:p>"
    )
    (found,) = read_sets([write("a.docx", word_package(body, main))])
    assert found.documents[0].text == "Snow fell. The mill shut.\n\nIt thawed in May\nin Oslo."


def test_raised_digits_stay_raised(write):
    raised = '<w:vertAlign w:val="superscript"/><w:lang w:val="en-GB"/>'
    runs = [run("On the 4"), run("th", raised), run(", 10"), run("4", raised), run(" l"), run("−1", raised)]
    (found,) = read_sets([write("a.docx", word_package(f"<w:p>{''.join(runs)}</w:p>"))])
    assert found.documents[0].text == "On the 4th, 10⁴ l⁻¹"
