"""Build a report in the worker."""

import io
import tempfile
import zipfile
from collections.abc import Iterable

from grading.bulk import without_garbage_collection
from grading.models import Study
from grading.report import builds, files
from grading.report.assemble import assemble_report
from grading.report.behind.gathering import ledger_of
from grading.report.load.raw import raw_sheets
from grading.report.load.study import fingerprint, study_data
from grading.report.structure import Report
from grading.report.writers.html import report_body, site_addresses
from grading.report.writers.json import structure_json
from grading.report.writers.spreadsheet import report_workbook
from ordering.jobs import attachments
from ordering.jobs.worker import report_progress
from ordering.models import Job, JobPart
from ordering.output.workbook import Sheet


@without_garbage_collection()
def report_part(part: JobPart) -> None:
    job = part.job
    scope = next((each for each in builds.Scope if each == job.args["scope"]), builds.Scope.PAGE)
    study = Study.objects.get(id=job.args["study"])
    # Before the data is read, so that an answer in between makes the build stale, never wrongly current.
    state = fingerprint(study)
    data = study_data(study)
    report_progress(part, 0.4 if scope == builds.Scope.PAGE else 0.05)
    report = assemble_report(data)
    if scope == builds.Scope.PAGE:
        report_progress(part, 0.7)
        system_ids = dict(study.collection.systems.values_list("name", "id"))
        addresses = site_addresses(study.id, job.id, system_ids)
        body = report_body(report, addresses, study_id=study.id, build=job.id)
        attachments.attach(job, builds.PAGE, io.BytesIO(body.encode()))
        _attach_zipped(job, builds.SMALL_FILES, files.quick_files(report))
        _attach_zipped(job, builds.LEDGER, ledger_of(report.measures).files())
    elif scope == builds.Scope.STRUCTURE:
        attachments.attach(job, builds.STRUCTURE, io.BytesIO(structure_json(report).encode()))
    else:
        _attach_large(part, scope, report, raw_sheets(study))
    Job.objects.filter(id=job.id).update(result={"fingerprint": state})
    builds.remove_older(study, scope, job)


def _attach_large(part: JobPart, scope: builds.Scope, report: Report, raw: list[Sheet]) -> None:
    is_zip = scope == builds.Scope.ZIP
    with tempfile.TemporaryFile() as file:
        if is_zip:
            files.write_zip(report, raw, file, lambda share: report_progress(part, share))
        else:
            report_workbook(report, raw, file)
        report_progress(part, 0.9)
        file.seek(0)
        attachments.attach(part.job, builds.ZIP if is_zip else builds.WORKBOOK, file)


def _attach_zipped(job: Job, attachment: str, contents: Iterable[tuple[str, str | bytes]]) -> None:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in contents:
            archive.writestr(name, content)
    file.seek(0)
    attachments.attach(job, attachment, file)
