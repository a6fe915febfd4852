#include "core/text/read/metadata_reader.h"

#include <algorithm>

namespace passlens {

MetadataId MetadataReader::internLeaf(uint32_t key, MetadataNode node) {
  MetadataId& known = leaves_[pairKey(static_cast<uint32_t>(node.kind), key)];
  known = known ? known : module_.metadata.add(std::move(node));
  return known;
}

MetadataId MetadataReader::expressionNode(std::string_view operations) {
  const StringId text = module_.strings.intern(operations);
  if (const MetadataId known = leaves_.lookup(pairKey(static_cast<uint32_t>(MetadataKind::Specialized), text.index))) {
    return known;
  }
  return internLeaf(
      text.index,
      {.kind = MetadataKind::Specialized, .text = module_.strings.intern("DIExpression"), .fields = {{.text = text}}});
}

MetadataId MetadataReader::readMetadata() {
  if (at('!') && peek().kind == TokenKind::String) {
    advance();
    const StringId text = readString();
    return internLeaf(text.index, {.kind = MetadataKind::String, .text = text});
  }
  if (atMetadata()) {
    return readNode();
  }
  if (!atType()) {
    failExpected("metadata");
  }
  return constantNode(readTypedStaticConstant());
}

MetadataId MetadataReader::constantNode(ValueId constant) {
  return internLeaf(constant.index, {.kind = MetadataKind::Constant, .constant = constant});
}

MetadataReader::NumberedNode& MetadataReader::findNumberedNode() {
  uint32_t& position = numberedNodeIndex_[token().value];
  if (position == 0) {
    const MetadataId node = module_.metadata.add({});
    numberedNodes_.push_back({node, here()});
    position = static_cast<uint32_t>(numberedNodes_.size());
    if (!input_.isAddition) {
      module_.metadataNumbers.record(node, static_cast<uint32_t>(token().value));
    }
  }
  return numberedNodes_[position - 1];
}

MetadataId MetadataReader::noteMissing(SourcePlace place) {
  if (!mayLackMetadata_) {
    failAbout(place, "is not defined");
  }
  if (!missingNode_) {
    warn(place, quoteAt(place) + " is not defined in this fragment; metadata that it leaves out is ignored");
    missingNode_ = module_.metadata.add({});
  }
  return missingNode_;
}

MetadataId MetadataReader::readNode() {
  if (at(TokenKind::MetadataNumber)) {
    const bool isMissing = allNodesAreKnown_ && numberedNodeIndex_.lookup(token().value) == 0;
    const MetadataId node = isMissing ? noteMissing(here()) : findNumberedNode().node;
    advance();
    return node;
  }
  if (at(TokenKind::MetadataName) && token().value == "DIExpression"_word) {
    return expressionNode(module_.strings[readNodeContents(false).fields[0].text]);
  }
  return module_.metadata.add(readNodeContents(false));
}

MetadataNode MetadataReader::readNodeContents(bool distinct) {
  const Nesting nesting(*this);
  MetadataNode node{.distinct = distinct, .line = recordedLine(here())};
  if (accept('!') || at('{')) {
    expect('{');
    for (bool first = true; continuesList(first, '}');) {
      node.operands.push_back(accept("null") ? MetadataId() : readMetadata());
    }
    return node;
  }
  if (!at(TokenKind::MetadataName) || words_.specializedNodes.find(token().value) == WordTable::kAbsent) {
    failExpected("a metadata node");
  }
  const bool isExpression = token().value == "DIExpression"_word;
  node.kind = MetadataKind::Specialized;
  node.text = internText();
  advance();
  expect('(');
  if (!isExpression) {
    readFields(node);
    return node;
  }
  std::string operations;
  while (at(TokenKind::Word) || at(TokenKind::Integer) || at(',')) {
    copyToken(operations);
  }
  expect(')');
  node.fields.push_back({.text = module_.strings.intern(operations)});
  return node;
}

void MetadataReader::readFields(MetadataNode& node) {
  constexpr uint32_t kMostFields = 64;
  SmallVector<MetadataField, 12> fields;
  std::string text;
  for (bool first = true; continuesList(first, ')');) {
    if (!at(TokenKind::Label) || fields.size() == kMostFields) {
      failExpected("the name of a field");
    }
    MetadataField field{.name = internText()};
    for (const MetadataField& earlier : fields) {
      if (earlier.name == field.name) {
        failAbout(here(), "is given twice");
      }
    }
    advance();
    if (at('{')) {
      field.text = module_.strings.intern("{}");
      field.node = readNode();
    } else if (atMetadata() || (!at(TokenKind::Integer) && atType())) {
      field.node = readMetadata();
    } else {
      text.clear();
      do {
        if (!at(TokenKind::Word) && !at(TokenKind::Integer) && !at(TokenKind::String)) {
          failExpected("the field's value");
        }
        text += text.empty() ? "" : " |";
        copyToken(text);
      } while (accept('|'));
      field.text = module_.strings.intern(text);
    }
    fields.push_back(field);
  }
  node.fields.assign(fields.begin(), fields.end());
}

Attachment MetadataReader::readAttachment() {
  if (!at(TokenKind::MetadataName)) {
    failExpected("a metadata attachment, such as '!dbg !0'");
  }
  const StringId kind = token().value == "tbaa"_word && !token().hasEscapes ? knownName("tbaa") : internText();
  advance();
  if (!atMetadata()) {
    failExpected("a metadata node");
  }
  return {kind, readNode()};
}

void MetadataReader::readNodeDefinition() {
  NumberedNode& numbered = findNumberedNode();
  const MetadataId id = numbered.node;
  if (!std::exchange(numbered.firstUse, {})) {
    failAbout(here(), "is defined twice");
  }
  advance();
  expect('=');
  const bool distinct = accept("distinct");
  if (!atMetadata()) {
    failExpected("a metadata node");
  }
  MetadataNode node = readNodeContents(distinct);
  module_.metadata[id] = std::move(node);
}

void MetadataReader::readNamedMetadata() {
  const StringId name = internText();
  advance();
  expect('=');
  expect('!');
  expect('{');
  std::vector<NamedMetadata>& named = module_.metadata.named;
  uint32_t& position = namedIndex_[name.index];
  if (position == 0) {
    named.push_back({name, {}});
    position = static_cast<uint32_t>(named.size());
  }
  for (bool first = true; continuesList(first, '}');) {
    named[position - 1].operands.push_back(readNode());
  }
}

bool MetadataReader::lacksDebugUnits() const {
  const uint32_t position = namedIndex_.lookup(module_.strings.find("llvm.dbg.cu").index);
  if (position == 0 || module_.metadata.named[position - 1].operands.empty()) {
    return false;
  }
  const MetadataId unit = module_.metadata.named[position - 1].operands[0];
  return std::ranges::any_of(numberedNodes_,
                             [&](const NumberedNode& numbered) { return numbered.node == unit && numbered.firstUse; });
}

void MetadataReader::checkNodesAreDefined() {
  allNodesAreKnown_ = true;
  for (const NumberedNode& numbered : numberedNodes_) {
    if (numbered.firstUse) {
      noteMissing(numbered.firstUse);
      droppedAllMetadata_ = true;
    }
  }
  // Any node may lead to one that is missing.
  if (droppedAllMetadata_) {
    module_.metadata.named.clear();
    for (Global& global : module_.globals) {
      global.attachments = {};
    }
  }
}

}  // namespace passlens
