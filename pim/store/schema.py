"""The database's format. Migration N turns format N-1 into N; a released one never changes."""

FORMAT_1 = """
CREATE TABLE feeds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    url TEXT NOT NULL UNIQUE,
    title TEXT NOT NULL DEFAULT '',             -- the publisher's
    name TEXT,                                  -- the user's, which wins
    folder TEXT,
    site TEXT,
    login TEXT,                                 -- user:password, percent-encoded
    former TEXT NOT NULL DEFAULT '',            -- earlier addresses, a line each
    subscribed INTEGER NOT NULL DEFAULT 1,      -- a feed's row outlives its subscription
    paused INTEGER NOT NULL DEFAULT 0,
    categories_as_tags INTEGER NOT NULL DEFAULT 0,
    full_text INTEGER NOT NULL DEFAULT 0,
    etag TEXT,
    modified TEXT,
    digest TEXT,                                -- of the latest body
    validated INTEGER NOT NULL DEFAULT 0,       -- when a body last came
    ttl INTEGER NOT NULL DEFAULT 0,
    home INTEGER NOT NULL DEFAULT 2,            -- how far in the address may lie (a Reach)
    error TEXT,
    failures INTEGER NOT NULL DEFAULT 0,
    succeeded INTEGER,
    due INTEGER NOT NULL DEFAULT 0
);

-- Narrow, so that listing or marking every item touches few pages.
CREATE TABLE items (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    feed_id INTEGER REFERENCES feeds,
    date INTEGER NOT NULL,                      -- the earlier of published and first seen
    link_key INTEGER,
    title_key INTEGER,
    story INTEGER NOT NULL DEFAULT 0,           -- shared by one story's copies in several feeds
    read INTEGER NOT NULL DEFAULT 0,
    starred INTEGER NOT NULL DEFAULT 0,
    reviewed INTEGER NOT NULL DEFAULT 0,
    trashed INTEGER NOT NULL DEFAULT 0,
    dropped INTEGER NOT NULL DEFAULT 0          -- left with its feed; kept unseen until the next clean-up
);
CREATE INDEX items_by_feed ON items (feed_id);
CREATE INDEX items_by_link ON items (link_key);
CREATE INDEX items_by_title ON items (title_key);

CREATE TABLE contents (
    item_id INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
    uid TEXT NOT NULL UNIQUE,
    guid TEXT,
    url TEXT,
    published INTEGER,
    seen INTEGER NOT NULL,
    author TEXT NOT NULL,
    categories TEXT NOT NULL,                   -- JSON, or empty
    enclosures TEXT NOT NULL,                   -- JSON, or empty
    title TEXT NOT NULL,
    text TEXT NOT NULL,
    html TEXT NOT NULL
);

-- Hashes of the entry that an item came from. A pending item still awaits its rules and full text.
CREATE TABLE entries (
    item_id INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
    words INTEGER NOT NULL,
    version INTEGER NOT NULL,
    reach INTEGER NOT NULL,                     -- where it came from, and so how far in it may lead
    pending INTEGER NOT NULL
);
CREATE INDEX entries_pending ON entries (item_id) WHERE pending;

-- Items whose text is their web page's, which a feed doesn't overwrite.
CREATE TABLE pages (
    item_id INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
    reach INTEGER NOT NULL
);

-- Hosts that asked to be left alone.
CREATE TABLE waits (host TEXT PRIMARY KEY, until INTEGER NOT NULL);

CREATE TABLE tombstones (
    feed_id INTEGER NOT NULL REFERENCES feeds,
    guid TEXT,
    url TEXT,
    published INTEGER,
    title TEXT NOT NULL,
    words INTEGER
);
CREATE INDEX tombstones_by_feed ON tombstones (feed_id);

CREATE TABLE attachments (
    item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    name TEXT NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (item_id, name)
);

CREATE TABLE versions (
    item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    at INTEGER NOT NULL,
    title TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX versions_by_item ON versions (item_id);

CREATE TABLE links (
    item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    title TEXT NOT NULL,                        -- as written between the brackets
    title_key INTEGER,
    target_id INTEGER REFERENCES items ON DELETE SET NULL,  -- once known, so that it survives a rename
    PRIMARY KEY (item_id, title)
);
CREATE INDEX links_by_title ON links (title_key);
CREATE INDEX links_by_target ON links (target_id);

-- A tag exists for the user while an item carries it or it is declared. Its row always stays.
CREATE TABLE tags (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    colour TEXT,
    mode TEXT NOT NULL DEFAULT 'suggest',
    declared INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE pairs (
    item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    tag_id INTEGER NOT NULL REFERENCES tags,
    state TEXT NOT NULL,
    origin TEXT NOT NULL,
    PRIMARY KEY (item_id, tag_id)
) WITHOUT ROWID;
CREATE INDEX pairs_by_tag ON pairs (tag_id, state);

CREATE TABLE verdicts (
    item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    tag_id INTEGER NOT NULL REFERENCES tags,
    accepted INTEGER NOT NULL,
    at INTEGER NOT NULL,
    confidence REAL                             -- the tagger's, before the user answered
);
CREATE INDEX verdicts_by_item ON verdicts (item_id);

-- With an action, a saved search is a rule for new items.
CREATE TABLE searches (
    name TEXT PRIMARY KEY COLLATE NOCASE,
    query TEXT NOT NULL,
    tag TEXT,
    star INTEGER NOT NULL,
    read INTEGER NOT NULL
);

CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    token TEXT NOT NULL DEFAULT (hex(randomblob(6))),   -- tells this history from a restored backup's
    content INTEGER NOT NULL,
    items BLOB NOT NULL                         -- little-endian 32-bit ids
);
CREATE INDEX changes_by_content ON changes (content);
INSERT INTO changes (content, items) VALUES (1, x'');

CREATE TABLE undo (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL DEFAULT (strftime('%s')),
    label TEXT NOT NULL,
    steps TEXT NOT NULL
);
"""

MIGRATIONS = [FORMAT_1]
