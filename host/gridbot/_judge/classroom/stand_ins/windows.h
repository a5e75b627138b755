/* The calls with which a pupil sets up a console. A judged program has none, so they do nothing. */
#pragma once
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef int BOOL;
typedef unsigned short WORD;
typedef unsigned int UINT, DWORD;
typedef void *HANDLE;

#define FALSE 0
#define TRUE 1
#define CP_UTF8 65001
#define STD_OUTPUT_HANDLE ((DWORD)-11)

static inline BOOL SetConsoleCP(UINT page) { return TRUE; }
static inline BOOL SetConsoleOutputCP(UINT page) { return TRUE; }
static inline BOOL SetConsoleTitle(const char *title) { return TRUE; }
static inline BOOL SetConsoleTextAttribute(HANDLE console, WORD colours) { return TRUE; }
static inline HANDLE GetStdHandle(DWORD which) { return 0; }
static inline void Sleep(DWORD milliseconds) {}
