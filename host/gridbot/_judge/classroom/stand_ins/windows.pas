{ The calls with which a pupil sets up a console. A judged program has none, so they do nothing. }
unit windows;

interface

procedure SetConsoleCP(page: longint);
procedure SetConsoleOutputCP(page: longint);

implementation

procedure SetConsoleCP(page: longint); begin end;
procedure SetConsoleOutputCP(page: longint); begin end;

end.
