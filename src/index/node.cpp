#include "index/node.h"

namespace cerca::index {

void Node::destroy(const Node* node) {
  switch (node->kind) {
    case Kind::bucket: delete static_cast<const Bucket*>(node); break;
    case Kind::leaf: delete static_cast<const Leaf*>(node); break;
    case Kind::branch: delete static_cast<const Branch*>(node); break;
  }
}

}  // namespace cerca::index
