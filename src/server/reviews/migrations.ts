import { outboxTable } from "../platform/outbox.ts";
import { TEXTS_TABLE, TEXTS_TO_FORMAT_4 } from "../platform/texts.ts";

export const REVIEW_MIGRATIONS = [
  `CREATE TABLE reviews (position INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, contract TEXT NOT NULL, shards INTEGER NOT NULL,
     rules TEXT NOT NULL, status TEXT NOT NULL, created INTEGER NOT NULL, history TEXT NOT NULL, attempt INTEGER NOT NULL,
     intent TEXT, owner TEXT, lease_until INTEGER NOT NULL, expires INTEGER);
   CREATE INDEX reviews_by_status ON reviews (status, position);
   CREATE INDEX reviews_by_expiry ON reviews (expires) WHERE expires IS NOT NULL;
   ${TEXTS_TABLE}`,
  `ALTER TABLE reviews ADD COLUMN caller TEXT;
   ALTER TABLE reviews ADD COLUMN subjects TEXT NOT NULL DEFAULT '[]';
   CREATE TABLE rejections (subject TEXT, position INTEGER, expires INTEGER NOT NULL, PRIMARY KEY (subject, position)) WITHOUT ROWID;
   CREATE INDEX rejections_by_expiry ON rejections (expires);`,
  `ALTER TABLE reviews ADD COLUMN call TEXT;
   ALTER TABLE reviews ADD COLUMN approved_call TEXT;
   ALTER TABLE reviews ADD COLUMN handed_to TEXT;
   ALTER TABLE reviews ADD COLUMN gist TEXT;
   ALTER TABLE reviews ADD COLUMN words TEXT;
   CREATE INDEX reviews_by_approval ON reviews (approved_call, position) WHERE approved_call IS NOT NULL;
   CREATE INDEX reviews_by_call ON reviews (call, position) WHERE call IS NOT NULL;
   ${TEXTS_TO_FORMAT_4} ${outboxTable("entries")} ${outboxTable("events")}`,
];
