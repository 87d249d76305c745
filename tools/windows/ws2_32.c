/* The one function of Wine's Winsock that is replaced. All others are forwarded to it, under the name ws2_wine.

   trio starts by asking which socket `select` would use, and Wine does not know that query. With no layered service
   provider, as in Wine, the answer is the base socket. */
#include <winsock2.h>

#define SIO_BSP_HANDLE_SELECT 0x4800001C
#define SIO_BASE_HANDLE 0x48000022

int replacement(SOCKET socket, DWORD code, void *in, DWORD in_size, void *out, DWORD out_size, DWORD *written,
                void *overlapped, void *completion) {
    __typeof__(replacement) *original = (void *)GetProcAddress(LoadLibraryA("ws2_wine.dll"), "WSAIoctl");
    if (code == SIO_BSP_HANDLE_SELECT) code = SIO_BASE_HANDLE;
    return original(socket, code, in, in_size, out, out_size, written, overlapped, completion);
}
