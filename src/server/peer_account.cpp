#include "server/peer_account.h"

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>

namespace cerca::server {
namespace {

union Address {
  sockaddr any;
  sockaddr_in v4;
  sockaddr_in6 v6;
};

void copy_end(const Address& from, __be32 (&address)[4], __be16& port) {
  port = from.v4.sin_port;  // It is in the same place in both families.
  from.any.sa_family == AF_INET ? std::memcpy(address, &from.v4.sin_addr, sizeof(in_addr))
                                : std::memcpy(address, &from.v6.sin6_addr, sizeof(in6_addr));
}

}  // namespace

// See sock_diag(7).
std::optional<uid_t> peer_account(int socket) {
  Address ours{};
  Address theirs{};
  socklen_t size = sizeof(Address);
  if (getsockname(socket, &ours.any, &size) != 0 || getpeername(socket, &theirs.any, &size) != 0)
    return std::nullopt;

  struct {
    nlmsghdr header;
    inet_diag_req_v2 body;
  } question{{.nlmsg_len = sizeof question, .nlmsg_type = SOCK_DIAG_BY_FAMILY, .nlmsg_flags = NLM_F_REQUEST},
             {.sdiag_family = static_cast<__u8>(theirs.any.sa_family), .sdiag_protocol = IPPROTO_TCP}};
  inet_diag_sockid& id = question.body.id;
  copy_end(theirs, id.idiag_src, id.idiag_sport);
  copy_end(ours, id.idiag_dst, id.idiag_dport);
  id.idiag_cookie[0] = id.idiag_cookie[1] = INET_DIAG_NOCOOKIE;

  struct {
    nlmsghdr header;
    inet_diag_msg body;
  } answer{};
  const int kernel = ::socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
  if (kernel < 0) return std::nullopt;
  const bool is_answered = send(kernel, &question, sizeof question, 0) > 0 &&
                           recv(kernel, &answer, sizeof answer, MSG_DONTWAIT) == sizeof answer &&
                           answer.header.nlmsg_type == SOCK_DIAG_BY_FAMILY;
  close(kernel);
  // A socket that its program has closed has no inode, and is reported as root's.
  if (!is_answered || answer.body.idiag_inode == 0 || answer.body.idiag_state == TCP_LISTEN)
    return std::nullopt;
  return answer.body.idiag_uid;
}

}  // namespace cerca::server
