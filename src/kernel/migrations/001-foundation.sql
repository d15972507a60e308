-- Kernel

CREATE TABLE events (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  at INTEGER NOT NULL,
  body TEXT NOT NULL
) STRICT;

CREATE TABLE delegates (
  id TEXT PRIMARY KEY,
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  profile TEXT NOT NULL,
  cwd TEXT NOT NULL,
  createdAt INTEGER NOT NULL
) STRICT;

CREATE TABLE tokens (
  hash TEXT PRIMARY KEY,
  owner TEXT NOT NULL,
  expiresAt INTEGER
) STRICT;

-- A row with no outcome is pending.
CREATE TABLE journal (
  key TEXT PRIMARY KEY,
  fingerprint TEXT NOT NULL,
  outcome TEXT,
  at INTEGER NOT NULL
) STRICT;
CREATE INDEX journalByAge ON journal (at);

-- Settings

-- The settings as last read, which hold while their file is unreadable.
CREATE TABLE lastSettings (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  state TEXT NOT NULL
) STRICT;

-- It has a row while Stop all holds.
CREATE TABLE stop (
  id INTEGER PRIMARY KEY,
  at INTEGER NOT NULL
) STRICT;

CREATE TABLE activity (
  seq INTEGER PRIMARY KEY,
  at INTEGER NOT NULL,
  by TEXT NOT NULL,
  name TEXT,
  action TEXT NOT NULL,
  target TEXT,
  outcome TEXT NOT NULL,
  rule TEXT,
  hash TEXT NOT NULL
) STRICT;

CREATE TABLE activityEnds (
  id INTEGER PRIMARY KEY,
  baseSeq INTEGER NOT NULL,
  baseHash TEXT NOT NULL,
  headSeq INTEGER NOT NULL,
  headHash TEXT NOT NULL,
  seal TEXT NOT NULL
) STRICT;

-- Terminals

CREATE TABLE terminals (
  id TEXT PRIMARY KEY,
  title TEXT NOT NULL,
  status TEXT NOT NULL,
  pid INTEGER NOT NULL,
  exitCode INTEGER,
  command TEXT,
  cwd TEXT NOT NULL,
  cols INTEGER NOT NULL,
  rows INTEGER NOT NULL,
  owner TEXT NOT NULL,
  agentId TEXT,
  sandbox TEXT,
  ports TEXT,
  restore INTEGER NOT NULL,
  -- Its program was ended by a quit or a shutdown.
  interrupted INTEGER,
  createdAt INTEGER NOT NULL
) STRICT;

-- Names held for a project's sandboxes, each with the file where git was told to ignore it.
CREATE TABLE reservations (path TEXT PRIMARY KEY, exclude TEXT) STRICT;

-- The size from each offset of the output on, so that a replay wraps as the original did.
CREATE TABLE terminalSizes (
  terminalId TEXT NOT NULL REFERENCES terminals ON DELETE CASCADE,
  offset INTEGER NOT NULL,
  cols INTEGER NOT NULL,
  rows INTEGER NOT NULL,
  PRIMARY KEY (terminalId, offset)
) STRICT, WITHOUT ROWID;

-- What an agent has typed and not yet submitted.
CREATE TABLE terminalLines (
  terminalId TEXT PRIMARY KEY REFERENCES terminals ON DELETE CASCADE,
  text TEXT NOT NULL
) STRICT;

-- Where in its output a restarted terminal's present run begins.
CREATE TABLE terminalRuns (
  terminalId TEXT PRIMARY KEY REFERENCES terminals ON DELETE CASCADE,
  start INTEGER NOT NULL
) STRICT;

-- Inbox

-- `key` lets an asker find its item again after a restart.
CREATE TABLE items (
  id TEXT PRIMARY KEY,
  key TEXT NOT NULL UNIQUE,
  kind TEXT NOT NULL,
  askerId TEXT NOT NULL,
  asker TEXT NOT NULL,
  agentId TEXT,
  title TEXT NOT NULL,
  subject TEXT NOT NULL,
  concern TEXT,
  answers TEXT,
  createdAt INTEGER NOT NULL,
  closedAt INTEGER
) STRICT;
CREATE INDEX itemsByClosing ON items (closedAt);

-- Guard

CREATE TABLE allowances (
  id TEXT PRIMARY KEY,
  project TEXT NOT NULL,
  key TEXT NOT NULL,
  title TEXT NOT NULL,
  UNIQUE (project, key)
) STRICT;

-- Agents

-- `condition` is the status machine's state, and `memo` is the provider's own.
CREATE TABLE agents (
  id TEXT PRIMARY KEY,
  provider TEXT NOT NULL,
  face TEXT NOT NULL,
  title TEXT NOT NULL,
  terminalId TEXT NOT NULL,
  cwd TEXT NOT NULL,
  profile TEXT NOT NULL,
  sandbox TEXT,
  model TEXT,
  endpoint TEXT,
  owner TEXT NOT NULL,
  args TEXT NOT NULL,
  usage TEXT,
  condition TEXT NOT NULL,
  memo TEXT NOT NULL,
  hasDraft INTEGER NOT NULL,
  createdAt INTEGER NOT NULL
) STRICT;

CREATE TABLE replies (
  agentId TEXT PRIMARY KEY REFERENCES agents ON DELETE CASCADE,
  text TEXT NOT NULL
) STRICT;

CREATE TABLE messages (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  agentId TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
  sender TEXT NOT NULL,
  text TEXT NOT NULL,
  state TEXT NOT NULL,
  createdAt INTEGER NOT NULL
) STRICT;
CREATE INDEX messagesByAgent ON messages (agentId, state);

CREATE TABLE limits (
  provider TEXT PRIMARY KEY,
  windows TEXT NOT NULL,
  reportedAt INTEGER NOT NULL
) STRICT;

-- Endpoints

CREATE TABLE endpoints (
  name TEXT PRIMARY KEY,
  protocol TEXT NOT NULL,
  baseUrl TEXT NOT NULL,
  model TEXT
) STRICT;

-- Folders

CREATE TABLE folders (
  path TEXT PRIMARY KEY,
  profile TEXT NOT NULL,
  usedAt INTEGER NOT NULL
) STRICT;

-- Canvas

-- `project` is for agents and terminals; the columns after it are for notes and regions.
CREATE TABLE cards (
  id TEXT PRIMARY KEY,
  kind TEXT NOT NULL,
  x REAL NOT NULL,
  y REAL NOT NULL,
  width REAL NOT NULL,
  height REAL NOT NULL,
  z INTEGER NOT NULL,
  project TEXT,
  text TEXT,
  name TEXT,
  colour TEXT,
  owner TEXT,
  removedAt INTEGER
) STRICT;

CREATE TABLE home (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  state TEXT NOT NULL
) STRICT;

CREATE TABLE homePicture (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  mimeType TEXT NOT NULL,
  data TEXT NOT NULL
) STRICT;
