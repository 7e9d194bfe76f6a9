-- In a project shared by hand, only promoted rules go in the blocks.
ALTER TABLE projects ADD COLUMN manual INTEGER NOT NULL DEFAULT 0;
-- Tells a repository again after it was moved or renamed.
ALTER TABLE projects ADD COLUMN birthmark TEXT NOT NULL DEFAULT '';

-- The memories that their owner has given to the team.
CREATE TABLE promoted (
    memory TEXT PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
    time REAL NOT NULL
);
