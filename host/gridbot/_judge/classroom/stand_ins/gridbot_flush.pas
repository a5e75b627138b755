{ Free Pascal flushes after each writeln only on a terminal, by setting this same field. }
unit gridbot_flush;

interface

implementation

begin
  TextRec(Output).FlushFunc := TextRec(Output).InOutFunc;
end.
