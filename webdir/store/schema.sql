-- Format 2. The store holds what was observed; the build derives the rest.

CREATE TABLE sites (
    id      TEXT PRIMARY KEY,
    config  TEXT NOT NULL,      -- JSON: the site as it was last listed
    listed  INTEGER NOT NULL    -- 0 once it is taken off the list; its runs stay
);

CREATE TABLE runs (
    id         INTEGER PRIMARY KEY,
    site       TEXT NOT NULL REFERENCES sites,
    config     TEXT NOT NULL,   -- JSON: the site as it was crawled, with its limits filled in
    extractor  INTEGER NOT NULL,
    started    TEXT NOT NULL,   -- ISO 8601 in UTC, like every time here
    finished   TEXT,
    outcome    TEXT,            -- complete, limit, partial, down, blocked, moved, unchecked or queued;
                                -- NULL while the site is being crawled
    note       TEXT NOT NULL DEFAULT '',
    closed     INTEGER NOT NULL DEFAULT 0   -- 1 once its job has ended; until then the same command resumes it
);
CREATE INDEX runs_by_site ON runs (site);

CREATE TABLE fetches (
    run            INTEGER NOT NULL REFERENCES runs,
    url            TEXT NOT NULL,
    status         INTEGER NOT NULL,    -- 0 where there was no answer
    time           TEXT NOT NULL,
    location       TEXT NOT NULL,       -- where a redirect leads
    etag           TEXT NOT NULL,
    last_modified  TEXT NOT NULL,
    content_hash   TEXT NOT NULL,
    error          TEXT NOT NULL,
    page           INTEGER REFERENCES pages,
    PRIMARY KEY (run, url)
) WITHOUT ROWID;

-- Pages, blocks and passages are stored once for each content, so a run that finds nothing new adds only its fetches.
CREATE TABLE pages (
    id      INTEGER PRIMARY KEY,
    digest  BLOB NOT NULL UNIQUE,
    fields  TEXT NOT NULL,      -- JSON: the Page without its links
    blocks  TEXT NOT NULL,      -- JSON: the ids of its blocks, in order
    outline BLOB                -- JSON, compressed by zlib: its headings and JSON-LD; NULL for a page from format 1
);

CREATE TABLE blocks (
    id      INTEGER PRIMARY KEY,
    digest  BLOB NOT NULL UNIQUE,
    links   BLOB NOT NULL       -- JSON: consecutive links, each [url, text, kind, region, menu, html_list],
                                -- and then true if it is nofollow. A long block is compressed by zlib
);

CREATE TABLE passages (
    id      INTEGER PRIMARY KEY,
    digest  BLOB NOT NULL UNIQUE,
    body    BLOB NOT NULL       -- JSON, compressed by zlib: the lines and tables under one heading
);
