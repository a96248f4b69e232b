-- From format 1 to format 2. Every row keeps its id and its values.

ALTER TABLE pages ADD COLUMN outline BLOB;

-- Format 1 declared the links as strictly text, and they may now be compressed.
ALTER TABLE blocks RENAME TO text_blocks;
CREATE TABLE blocks (
    id      INTEGER PRIMARY KEY,
    digest  BLOB NOT NULL UNIQUE,
    links   BLOB NOT NULL
);
INSERT INTO blocks SELECT id, digest, links FROM text_blocks;
DROP TABLE text_blocks;

CREATE TABLE passages (
    id      INTEGER PRIMARY KEY,
    digest  BLOB NOT NULL UNIQUE,
    body    BLOB NOT NULL       -- JSON, compressed by zlib: the lines and tables under one heading
);
