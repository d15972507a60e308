-- The search index: for each block of a terminal's history or of a transcript, which runs of characters it may hold.
CREATE TABLE searchBlocks (
  source TEXT NOT NULL,
  start INTEGER NOT NULL,
  end INTEGER NOT NULL,
  isLast INTEGER NOT NULL,
  state TEXT NOT NULL,
  bits BLOB NOT NULL,
  UNIQUE (source, start)
) STRICT;
