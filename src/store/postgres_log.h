#pragma once

#include <memory>

#include "store/log.h"

namespace cerca::store {

inline constexpr const char* kPostgresLogSchema = R"(
  CREATE TABLE cerca_log (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, kind smallint NOT NULL,
                          first_ms bigint NOT NULL, last_ms bigint NOT NULL, digest bigint NOT NULL,
                          body bytea NOT NULL, UNIQUE (last_ms, digest));
  ALTER TABLE cerca_log ALTER body SET STORAGE EXTERNAL;
  CREATE INDEX ON cerca_log (kind, id, last_ms);
  CREATE TABLE cerca_log_sizes (kind smallint PRIMARY KEY, bytes bigint NOT NULL);
  CREATE OR REPLACE FUNCTION cerca_count_log() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    UPDATE cerca_log_sizes SET bytes = bytes + coalesce(length(new.body), 0) - coalesce(length(old.body), 0)
    WHERE kind = coalesce(new.kind, old.kind);
    RETURN NULL;
  END $$;
  CREATE TRIGGER count AFTER INSERT OR UPDATE OR DELETE ON cerca_log FOR EACH ROW EXECUTE FUNCTION cerca_count_log();
)";

// The database at `url` has the tables already.
std::unique_ptr<Log> open_postgres_log(const std::string& url);

}  // namespace cerca::store
