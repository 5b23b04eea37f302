def test_import_reports_failures_and_imports_the_rest(run, rows, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"title": "Kestrel"}\nnonsense\n{"title": "Kestrel"}\n')
    result = run("import", tmp_path / "missing.csv", tmp_path / "a.jsonl", status=1)
    assert result.stdout == ""
    for words in ("missing.csv: No such file", "a.jsonl, line 2", "1 added, 1 merged, 2 failed"):
        assert words in result.stderr
    assert [row["title"] for row in rows("search", "kestrel")] == ["Kestrel"]


def test_an_option_settles_ambiguous_dates(run, rows, tmp_path):
    (path := tmp_path / "a.csv").write_text("title,date\nA,01/02/2024\n")
    assert "--day-first" in run("import", path, status=1).stderr
    assert rows("import", path, "--day-first")[0]["added"] == 1
    assert rows("search")[0]["date"] == "2024-02-01T00:00:00Z"


def test_export_takes_the_format_from_the_suffix_or_the_option(run, tmp_path):
    run("note", "--title", "A", input="text")
    assert "1 item " in run("export", tmp_path / "vault").stderr
    assert (tmp_path / "vault" / "A.md").is_file()
    assert "--format" in run("export", tmp_path / "a.pdf", status=1).stderr
    run("export", tmp_path / "a.txt", "--format", "jsonl")
    assert "--overwrite" in run("export", tmp_path / "a.txt", "--format", "opml", status=1).stderr
    run("export", tmp_path / "a.txt", "--format", "opml", "--overwrite")
    assert "<opml" in (tmp_path / "a.txt").read_text()
