/* A program that waits for a key before it ends gets Enter at once. */
#pragma once

static inline int getch(void) { return '\r'; }
static inline int _getch(void) { return '\r'; }
static inline void clrscr(void) {}
