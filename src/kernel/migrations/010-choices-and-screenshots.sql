-- Activity

ALTER TABLE activity ADD COLUMN steps TEXT;
ALTER TABLE activity ADD COLUMN session TEXT;

-- Plugins

-- Both are lists in JSON: the modules that the person turned on, and the hooks that they turned off.
ALTER TABLE plugins ADD COLUMN modules TEXT NOT NULL DEFAULT '[]';
ALTER TABLE plugins ADD COLUMN mutedHooks TEXT NOT NULL DEFAULT '[]';

-- Desktops

-- Each picture is a file of this id.
CREATE TABLE screenshots (
  id TEXT PRIMARY KEY,
  desktopId TEXT NOT NULL REFERENCES desktops ON DELETE CASCADE,
  at INTEGER NOT NULL,
  name TEXT NOT NULL,
  session TEXT,
  mimeType TEXT NOT NULL,
  width INTEGER NOT NULL,
  height INTEGER NOT NULL,
  bytes INTEGER NOT NULL
) STRICT;
