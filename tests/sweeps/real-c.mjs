// The benchmark's C programs and SQLite with its shell, through our own front end and with the system's headers.
// Usage: node tests/sweeps/real-c.mjs [TARGETS]
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { findSqlite } from "../../build-scripts/toolchain.mjs";
import { programsFor } from "../bench/programs.mjs";
import {
  assemble,
  compileAndRun,
  compileOrThrow,
  cpuTargets,
  linkFiles,
  machines,
  runExecutable,
} from "../support/index.mjs";

const script = `
create table t(id integer primary key, word text, weight real, extra blob);
with recursive n(i) as (select 1 union all select i + 1 from n where i < 5000)
  insert into t select i, printf('%s-%x', char(97 + i % 26), i * 2654435761 % 65536), i / 8.0, zeroblob(i % 40) from n;
create index by_word on t(word collate nocase);
update t set weight = -weight where id % 7 = 0;
delete from t where word like 'q%';
select substr(word, 1, 1) as letter, count(*), sum(weight), max(length(extra)) from t group by letter order by 3 desc;
select id, word, sum(id) over (order by word rows 3 preceding) from t where word glob '[a-c]-f*' order by word limit 20;
select json_group_array(json_object('id', id, 'hex', hex(word))) from t where id between 100 and 104;
select date('2024-02-29', '+1 year'), 9223372036854775807 + 1, round(2.675, 1), typeof(1 / 0), cast('12abc' as integer);
vacuum;
pragma integrity_check;
`;

const sqliteFiles = ["sqlite3.c", "shell.c"].map((name) => join(findSqlite(), name));
const runSqlite = (inputs, target) =>
  runExecutable(linkFiles([...inputs, "-lpthread", "-ldl"], target), target, [], { input: script });

function checkSqlite(target, expected) {
  const objects = sqliteFiles.map((path) => {
    const options = { language: "c", path, target, includeDirectory: machines[target].headers, verifyEach: false };
    return assemble(compileOrThrow(readFileSync(path), options), target);
  });
  assert.equal(runSqlite(objects, target), expected);
}

function checkProgram(program, target) {
  const { source, options } = program.asC(target);
  const expected = runExecutable(program.buildOracle(target), target, ["1"]);
  for (const optLevel of [0, 2]) {
    assert.equal(compileAndRun(source, { ...options, optLevel, args: ["1"] }), expected);
  }
}

const fromGcc = runSqlite(sqliteFiles, "x86-64");
assert.match(fromGcc, /\nok\n$/);
const tally = { passed: 0, failed: 0 };
for (const target of process.argv[2]?.split(",") ?? cpuTargets()) {
  const programs = programsFor(target).filter(({ asC }) => asC);
  const checks = programs.map((program) => [program.name, () => checkProgram(program, target)]);
  for (const [name, check] of [...checks, ["SQLite", () => checkSqlite(target, fromGcc)]]) {
    try {
      check();
      tally.passed += 1;
    } catch (error) {
      tally.failed += 1;
      console.log(`${name} on ${target}: ${error.message.slice(0, 600)}`);
    }
  }
}
console.log(`${tally.passed} passed, ${tally.failed} failed`);
process.exitCode = tally.failed === 0 ? 0 : 1;
