// How a function keeps its debug records in place while instructions come and go.
#include "core/ir/function.h"

namespace passlens {

DebugRecordId Function::addDebugRecord(ValueId instruction, DebugRecord record) {
  record.next = {};
  const DebugRecordId id = debugRecords_.add(std::move(record));
  RecordList& list = recordLists_.grownTo(instruction);
  (list.last ? debugRecords_[list.last].next : list.first) = id;
  list.last = id;
  return id;
}

void Function::dropDebugRecords(ValueId instruction) {
  if (recordLists_.contains(instruction)) {
    recordLists_[instruction] = {};
  }
}

void Function::prependDebugRecords(ValueId instruction, RecordList records) {
  if (!records.first) {
    return;
  }
  RecordList& list = recordLists_.grownTo(instruction);
  debugRecords_[records.last].next = list.first;
  list = {records.first, list.last ? list.last : records.last};
}

void Function::handOverDebugRecords(ValueId instruction) {
  if (!firstDebugRecord(instruction)) {
    return;
  }
  const Instruction& header = values_[instruction];
  if (header.next) {
    prependDebugRecords(header.next, std::exchange(recordLists_[instruction], {}));
    return;
  }
  RecordList records = std::exchange(recordLists_[instruction], {});
  RecordList& trailing = trailingRecords_.grownTo(header.block);
  debugRecords_[records.last].next = trailing.first;
  trailing = {records.first, trailing.last ? trailing.last : records.last};
}

ValueId Function::resolveDebugValue(ValueId value) const {
  // A value's replacement is alive when it is recorded, so the chain cannot loop among erased values.
  while (opcode(value) == Opcode::Erased) {
    const ValueId replacement = replacements_.lookup(value);
    if (!replacement || (opcode(replacement) == Opcode::Erased && replacements_.lookup(replacement) == value)) {
      return constants().poison(values_[value].type);
    }
    value = replacement;
  }
  return value;
}

void Function::compactDebugRecords(const IdVector<ValueId, ValueId>& newValues, uint32_t newCount) {
  if (!hasDebugRecords()) {
    return;
  }
  const auto renumber = [&](ValueId& value) {
    value = resolveDebugValue(value);
    value = isLocal(value) ? newValues[value] : value;
  };
  IdVector<DebugRecordId, DebugRecord> oldRecords = std::exchange(debugRecords_, {});
  const IdVector<ValueId, RecordList> oldLists = std::exchange(recordLists_, IdVector<ValueId, RecordList>(newCount));
  for (const ValueId old : oldLists.ids()) {
    for (DebugRecordId id = oldLists[old].first; id; id = oldRecords[id].next) {
      DebugRecord& record = oldRecords[id];
      for (ValueId& value : record.values) {
        renumber(value);
      }
      renumber(record.address);
      addDebugRecord(newValues[old], std::move(record));
    }
  }
  trailingRecords_.clear();
  replacements_.clear();
}

}  // namespace passlens
