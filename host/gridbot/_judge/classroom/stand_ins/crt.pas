{ The real unit takes over input and output for a terminal, and breaks long lines. This one leaves
  them alone, and a program that waits for a key gets Enter at once. }
unit crt;

interface

const
  Black = 0; Blue = 1; Green = 2; Cyan = 3; Red = 4; Magenta = 5; Brown = 6; LightGray = 7;
  DarkGray = 8; LightBlue = 9; LightGreen = 10; LightCyan = 11; LightRed = 12; LightMagenta = 13;
  Yellow = 14; White = 15; Blink = 128;

var
  TextAttr: byte;

procedure ClrScr;
procedure ClrEol;
procedure NormVideo;
procedure GotoXY(x, y: longint);
procedure TextColor(colour: longint);
procedure TextBackground(colour: longint);
procedure Delay(milliseconds: longint);
function KeyPressed: boolean;
function ReadKey: char;

implementation

procedure ClrScr; begin end;
procedure ClrEol; begin end;
procedure NormVideo; begin end;
procedure GotoXY(x, y: longint); begin end;
procedure TextColor(colour: longint); begin end;
procedure TextBackground(colour: longint); begin end;
procedure Delay(milliseconds: longint); begin end;
function KeyPressed: boolean; begin KeyPressed := true end;
function ReadKey: char; begin ReadKey := #13 end;

end.
