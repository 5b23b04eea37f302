from pim.api import Item, Progress, Workspace


def minutes_of(item: Item) -> int:
    return 1 + len(item.text.split()) // 200


def long_reads(workspace: Workspace, progress: Progress) -> list[int]:
    ids, found = workspace.find(), []
    for done, item in enumerate(workspace.items(ids)):
        progress("Counting words", done, len(ids))
        if minutes_of(item) >= 10:
            found.append(item.id)
    return found
