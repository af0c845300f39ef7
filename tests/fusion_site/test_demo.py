import httpx
import pytest

import seriatim
from fusion_site.management.sample import create_sample_study
from grading.report.assemble import assemble_report
from grading.report.load.study import study_data
from tests.servers import Site


def test_the_demo_opens_again_with_fresh_links_and_marks_what_is_simulated(tmp_path):
    site = Site(tmp_path, DATABASE_URL="postgresql://ignored@127.0.0.1:1/ignored")
    with site.serve(command="demo") as demo:
        old_link = demo.printed(r"Judge: (\S+)")
        old_token = demo.printed(r"Token: (\S+)")
    with site.serve(command="demo") as demo, httpx.Client(follow_redirects=True) as client:
        assert client.get(old_link).status_code == 404
        for role in ("Annotator", "Judge", "Researcher"):
            assert client.get(demo.printed(rf"{role}: (\S+)")).status_code == 200
        dashboard = client.get(f"{site.url}/studies/1/").text
        assert (dashboard.count("(simulated)"), dashboard.count("Demo visitor")) == (5, 2)
        assert client.get(f"{site.url}/studies/2/").status_code == 404
        with pytest.raises(seriatim.InputError, match="revoked"):
            seriatim.connect(site.url, old_token)
        [news] = seriatim.connect(site.url, demo.printed(r"Token: (\S+)")).collections()
        assert "graded better than" in repr(news.study("Sample study").report())


def test_the_sample_study_reaches_a_verdict_and_says_that_it_is_simulated(collection):
    report = assemble_report(study_data(create_sample_study(collection.members.first())))
    assert report.counts["sets"] == 8
    assert "graded better than" in report.findings[0].claim
    assert "simulated" in report.warnings[0]
