"""Use Galaxy's pages in Chromium, as a person would. Run it with Galaxy's Python, which has Playwright.

    browser.py CHROMIUM URL read-forms
    browser.py CHROMIUM URL import-and-run WORKFLOW RESULT INPUT...

Each prints what it saw as JSON, and leaves screenshots in the working folder.
"""

import json
import re
import sys
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 120_000
JOBS_PATIENCE_MS = 600_000
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
CARDS = ".workflow-card"
DATASETS = "#current-history-panel .content-item"
RUN = "#run-workflow"
REFUSAL = '[data-description="workflow run warning"], [data-description="workflow run error"]'


def name_on(card):
    return card.locator('[id^="g-card-title-link-"]').inner_text().strip()


def open_form(page, card):
    """Press Run on a workflow's card in the list."""
    card.locator('[id^="g-card-action-workflow-run-"]').click()
    page.locator(f"{RUN}, {REFUSAL}").first.wait_for()
    assert not page.locator(REFUSAL).count(), page.locator(REFUSAL).all_inner_texts()
    page.locator(".workflow-run-element").first.wait_for()


def fields_of_form(page):
    """What each field shows, by its label. A field for a dataset that the history lacks shows nothing."""
    fields = {}
    for field in page.locator(".workflow-run-element").all():
        choice = field.locator(".multiselect__single")
        box = field.locator("input.ui-input, input[type=number]")
        switch = field.locator("input[type=checkbox]")
        shown = None
        if choice.count():
            shown = choice.inner_text().strip()
        elif box.count():
            shown = box.first.input_value()
        elif switch.count():
            shown = str(switch.is_checked())
        fields[field.locator(".ui-form-title-text").inner_text().strip()] = shown
    return fields


def read_forms(page):
    """Open every workflow's Run form. Returns the fields of each, by the workflow's name."""
    forms = {}
    page.goto("/workflows/list")
    page.locator(CARDS).first.wait_for()
    for number in range(page.locator(CARDS).count()):
        card = page.locator(CARDS).nth(number)
        name = name_on(card)
        open_form(page, card)
        forms[name] = fields_of_form(page)
        page.screenshot(path=f"form-{number}.png")
        page.go_back()
    return forms


def import_workflow(page, path):
    page.goto("/workflows/import")
    page.locator(".workflow-import-file-link").click()
    page.locator(".workflow-import-file input[type=file]").set_input_files(path)
    page.locator(".wizard-actions .go-next-btn").click()
    page.locator(CARDS).first.wait_for()


def upload(page, paths):
    page.locator("#activity-upload").click()
    with page.expect_file_chooser() as chooser:
        page.locator("#regular #btn-local").click()
    chooser.value.set_files(paths)
    page.locator("#regular #btn-start").click()
    page.locator("#regular #btn-close").click()
    ready = page.locator(f'{DATASETS}[data-state="ok"]')
    expect(ready).to_have_count(len(paths), timeout=JOBS_PATIENCE_MS)


def download(page, ending):
    """Wait for the dataset in the history whose name ends so, and return its text."""
    name = page.locator(".content-title", has_text=re.compile(f"{re.escape(ending)}$"))
    result = page.locator(f'{DATASETS}[data-state="ok"]', has=name)
    failed = page.locator(f'{DATASETS}[data-state="error"]')
    result.or_(failed).first.wait_for(timeout=JOBS_PATIENCE_MS)
    assert not failed.count(), failed.all_inner_texts()
    result.locator(".content-title").click()
    with page.expect_download() as transfer:
        result.locator(".download-btn").click()
    return Path(transfer.value.path()).read_text()


def import_and_run(page, workflow, result, *paths):
    """Import a workflow's file, upload its inputs, and run it as the form stands.

    Returns the workflow's name, and the text of the dataset whose name ends with `result`.
    """
    import_workflow(page, workflow)
    upload(page, paths)
    newest = page.locator(CARDS).first
    name = name_on(newest)
    open_form(page, newest)
    page.screenshot(path="filled.png")
    page.locator(RUN).click()
    return {"name": name, "result": download(page, result)}


COMMANDS = {"read-forms": read_forms, "import-and-run": import_and_run}

if __name__ == "__main__":
    chromium, url, command, *arguments = sys.argv[1:]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=[LOOPBACK_ONLY])
        page = browser.new_page(base_url=url, viewport={"width": 1400, "height": 1100})
        page.set_default_timeout(PATIENCE_MS)
        try:
            print(json.dumps(COMMANDS[command](page, *arguments)))
        finally:
            page.screenshot(path="last.png")
