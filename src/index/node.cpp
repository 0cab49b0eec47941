#include "index/node.h"

namespace cerca::index {

void Node::destroy(const Node* node) {
  if (node->is_leaf) {
    delete static_cast<const Leaf*>(node);
  } else {
    delete static_cast<const Branch*>(node);
  }
}

}  // namespace cerca::index
