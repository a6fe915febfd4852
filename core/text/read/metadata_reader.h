// Reads metadata. The fields of a debug node are kept as text, except where they refer to other nodes.
#pragma once

#include "core/text/read/constant_reader.h"

namespace passlens {

class MetadataReader : public ConstantReader {
 protected:
  using ConstantReader::ConstantReader;

  // A node, a string or a constant.
  MetadataId readMetadata();
  MetadataId readNode();
  bool atMetadata() const { return at('!') || at(TokenKind::MetadataName) || at(TokenKind::MetadataNumber); }
  Attachment readAttachment();
  void readNodeDefinition();
  void readNamedMetadata();
  MetadataId constantNode(ValueId constant);
  MetadataId expressionNode(std::string_view operations);
  // Once the top level is read: fails on a node that is never defined, unless the text is a fragment.
  void checkNodesAreDefined();
  // A fragment's references to metadata that it leaves out are dropped.
  bool isKept(MetadataId node) const { return !droppedAllMetadata_ && node != missingNode_; }

  // Whether `!llvm.dbg.cu` names a node that is not defined, as where a viewer hides debug information.
  bool lacksDebugUnits() const;

  // The text may use what it does not define.
  bool isFragment_ = false;
  bool mayLackMetadata_ = false;
  bool droppedAllMetadata_ = false;

 private:
  struct NumberedNode {
    MetadataId node;
    // Until it is defined.
    SourcePlace firstUse;
  };

  NumberedNode& findNumberedNode();
  MetadataNode readNodeContents(bool distinct);
  void readFields(MetadataNode& node);
  MetadataId internLeaf(uint32_t key, MetadataNode node);
  MetadataId noteMissing(SourcePlace place);

  std::vector<NumberedNode> numberedNodes_;
  // These two hold one more than a position.
  IntegerMap<uint32_t> numberedNodeIndex_;
  IntegerMap<uint32_t> namedIndex_;
  IntegerMap<MetadataId> leaves_;
  bool allNodesAreKnown_ = false;
  MetadataId missingNode_;
};

}  // namespace passlens
