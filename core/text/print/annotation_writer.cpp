// The part of TextWriter that writes what the IR only carries: attributes and metadata.
#include "core/text/print/text_writer.h"

namespace passlens {

void TextWriter::writeMemoryEffects(uint64_t effects) {
  const uint64_t other = (effects / kReadsOther) & 3;
  bool first = other == 0 && effects != 0;
  write("(");
  write(first ? "" : words_.memoryAccesses[other]);
  for (const uint32_t place : {kReadsArguments, kReadsInaccessible}) {
    if (const uint64_t access = (effects / place) & 3; access != other) {
      separate(first);
      write(place == kReadsArguments ? "argmem: " : "inaccessiblemem: ");
      write(words_.memoryAccesses[access]);
    }
  }
  write(")");
}

void TextWriter::writeAttributes(AttributeSetId set, bool inGroup) {
  for (const AttributeEntry& entry : module_.attributes.entries(set)) {
    write(" ");
    if (entry.kind == Attribute::Quoted) {
      writeString(entry.name);
      if (!module_.strings[entry.argument].empty()) {
        write("=");
        writeString(entry.argument);
      }
      continue;
    }
    write(entry.kind == Attribute::Other ? module_.strings[entry.name] : attributeName(entry.kind));
    if (entry.argument) {
      write("(");
      write(module_.strings[entry.argument]);
      write(")");
    } else if (entry.kind == Attribute::Memory) {
      writeMemoryEffects(entry.number);
    } else if (entry.kind == Attribute::Captures) {
      write(entry.number == 0 ? "(none)" : "(address, provenance)");
    } else if (entry.kind == Attribute::Align || (entry.kind == Attribute::AlignStack && inGroup)) {
      write(inGroup ? "=" : " ");
      writeNumber(entry.number);
    } else if (entry.type) {
      write("(");
      writeType(entry.type);
      write(")");
    } else if (entry.number != 0) {
      write("(");
      writeNumber(entry.number);
      write(")");
    }
  }
}

void TextWriter::writeAttributeGroup(AttributeSetId set) {
  if (!set) {
    return;
  }
  // Such a number would depend on what other functions have made, and no line would say what it means.
  if (standsAlone_ && !module_.attributeGroupNumbers.isWritten(set)) {
    writeAttributes(set);
    return;
  }
  write(" #");
  writeNumber(module_.attributeGroupNumbers[set]);
  if (groupIsUsed_.insert(set)) {
    usedGroups_.push_back(set);
  }
}

void TextWriter::writeConvention(uint32_t convention) {
  if (convention != kCConvention) {
    const std::string_view name = words_.conventions[convention];
    writeBefore(name.empty() ? "cc " + std::to_string(convention) : name);
  }
}

void TextWriter::writeMetadata(MetadataId id) {
  if (!id) {
    write("null");
    return;
  }
  const MetadataNode& node = module_.metadata[id];
  if (node.kind == MetadataKind::String) {
    write("!");
    writeString(node.text);
  } else if (node.kind == MetadataKind::Constant) {
    writeTypedConstant(node.constant);
  } else if (node.kind == MetadataKind::Specialized && module_.strings[node.text] == "DIExpression") {
    writeNodeContents(id);
  } else {
    write("!");
    writeNumber(module_.metadataNumbers[id]);
    if (nodeIsUsed_.insert(id)) {
      usedNodes_.push_back(id);
    }
  }
}

void TextWriter::writeNodeContents(MetadataId id) {
  const MetadataNode& node = module_.metadata[id];
  bool first = true;
  if (node.kind == MetadataKind::Tuple) {
    write("{");
    for (const MetadataId operand : node.operands) {
      separate(first);
      writeMetadata(operand);
    }
    write("}");
    return;
  }
  writeMetadataName(node.text);
  write("(");
  for (const MetadataField& field : node.fields) {
    separate(first);
    write(module_.strings[field.name]);
    write(field.name ? ": " : "");
    if (!field.node) {
      write(module_.strings[field.text]);
    } else if (module_.strings[field.text] == "{}") {
      writeNodeContents(field.node);
    } else {
      writeMetadata(field.node);
    }
  }
  write(")");
}

void TextWriter::writeAttachments(AttachmentsId attachments, std::string_view separator) {
  for (const Attachment& attachment : module_.metadata.attachments(attachments)) {
    write(separator);
    writeMetadataName(attachment.kind);
    write(" ");
    writeMetadata(attachment.node);
  }
}

}  // namespace passlens
