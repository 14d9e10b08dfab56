// The least that any server can do for a request: one read, and one write of bytes that are ready.
// Usage: floor BODY_BYTES COUNT. It takes turns over COUNT answers, which like real documents do
// not all fit the nearest cache. With 0 bytes it answers 304. It parses nothing, so it suits only wrk.
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

enum { EVENTS = 128 };

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    int body = atoi(argv[1]), answers = atoi(argv[2]), turn = 0, on = 1;
    char *answer = calloc(answers, body + 100), request[8192];
    int size = body ? sprintf(answer, "HTTP/1.1 200 OK\r\ncontent-length: %d\r\n\r\n", body) + body
                    : sprintf(answer, "HTTP/1.1 304 Not Modified\r\n\r\n");
    for (int i = 1; i < answers; i++) memcpy(answer + i * size, answer, size);

    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0), poller = epoll_create1(0);
    struct epoll_event events[EVENTS] = {{EPOLLIN, {.fd = listener}}};
    if (setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) ||
        bind(listener, (struct sockaddr *)&address, length) || listen(listener, EVENTS) ||
        getsockname(listener, (struct sockaddr *)&address, &length) ||
        epoll_ctl(poller, EPOLL_CTL_ADD, listener, events))
        return 1;
    printf("http://127.0.0.1:%d\n", ntohs(address.sin_port));
    fflush(stdout);

    for (;;) {
        int ready = epoll_wait(poller, events, EVENTS, -1), asking[EVENTS], count = 0;
        for (int i = 0; i < ready; i++) {
            int client = events[i].data.fd;
            if (client == listener) {
                struct epoll_event event = {EPOLLIN | EPOLLET, {.fd = accept(listener, NULL, NULL)}};
                epoll_ctl(poller, EPOLL_CTL_ADD, event.data.fd, &event);
            } else if (recv(client, request, sizeof request, 0) > 0) {
                asking[count++] = client;
            } else {
                close(client);
            }
        }
        for (int i = 0; i < count; i++, turn = (turn + 1) % answers)
            send(asking[i], answer + turn * size, size, MSG_NOSIGNAL);
    }
}
